/* A file's text with a table of its directives, so that inactive code can be jumped over. */
#ifndef REFSCOPE_INDEX_PREPROC_SOURCE_H
#define REFSCOPE_INDEX_PREPROC_SOURCE_H

#include "base/buffer.h"
#include "base/map.h"
#include "base/memory.h"
#include "text/lexer.h"

typedef enum {
    DIRECTIVE_OTHER,
    DIRECTIVE_IF,
    DIRECTIVE_IFDEF,
    DIRECTIVE_IFNDEF,
    DIRECTIVE_ELIF,
    DIRECTIVE_ELIFDEF,
    DIRECTIVE_ELIFNDEF,
    DIRECTIVE_ELSE,
    DIRECTIVE_ENDIF,
    DIRECTIVE_DEFINE,
    DIRECTIVE_UNDEF,
    DIRECTIVE_INCLUDE,
    DIRECTIVE_INCLUDE_NEXT,
    DIRECTIVE_EMBED,
    DIRECTIVE_PRAGMA,
    DIRECTIVE_ERROR,
} DirectiveKind;

typedef struct {
    DirectiveKind kind;
    uint32_t line_start; /* where the blanks before the # begin */
    uint32_t hash;       /* the offset of the # */
    uint32_t operand;    /* just after the directive's name */
    uint32_t last;       /* just after its last token */
    uint32_t end;        /* just after its line */
    uint32_t next;       /* the next branch or the #endif of a conditional; NONE if unclosed */
    /* The macro that it defines, undefines or tests; for #if, the X of a leading !defined(X). */
    Token word;
    uint64_t condition; /* of a branch: a hash of its tokens, and of those that lead to it */
    uint32_t ordinal;   /* how many earlier #define lines of the file have this name */
    /* It opens a guarded region: text that is read while `word` is undefined, and defines it. */
    bool is_guard;
    /* The same for a system header, where the definition may stand at any depth and an #else may
     * follow. gcc's stddef.h and limits.h are like that. */
    bool is_system_guard;
    bool is_within_guard;
    bool is_import;   /* an #include that is spelled #import */
    bool code_before; /* tokens stand between it and the directive before */
} Directive;

typedef struct {
    Buffer text;
    VECTOR(Directive) directives;
    bool is_once;    /* it has a #pragma once that always counts */
    bool is_guarded; /* one guarded region holds all of it */
    bool has_unguarded_code;
} SourceFile;

/* Fills in the rest from `text`. */
void source_find_directives(SourceFile *source);
void source_close(SourceFile *source);

static inline Slice source_text(const SourceFile *source)
{
    return buffer_slice(&source->text);
}

/* Lexes what follows a directive's name. */
Lexer source_operand_lexer(const SourceFile *source, const Directive *directive);

#endif
