/* Why a symbol without uses may be needed all the same. `refscope unused` goes by these flags
 * and relations.
 *
 *     needed.c      types and fields that other symbols need, and what is exported
 *     operators.c   the classes of operators, and the templates that they are given to
 *     effects.c     objects that act when they are made or destroyed
 *     runtime.c     the names that the compiler, the linker and the C library call
 */
#ifndef REFSCOPE_INDEX_FRONT_CLANG_WALK_NEEDED_H
#define REFSCOPE_INDEX_FRONT_CLANG_WALK_NEEDED_H

#include "index/front/clang/walk/extractor.h"

/* needed.c */
/* For each declaration in the tree. */
void note_what_is_needed(Extractor *extractor, CXCursor cursor, const NameSighting *name,
                         Entity *entity);
/* For a tag that the frame above defines in passing, as `typedef struct node {...} node_t;` does.
 */
void note_embedded_tag(Extractor *extractor, CXCursor cursor, Entity *tag);
/* For a child of sizeof or offsetof. */
void note_measured(Extractor *extractor, CXCursor operand);
void emit_need(Extractor *extractor, const NameSighting *sighting, Entity *from, Entity *to);

/* operators.c */
void note_operator(Extractor *extractor, CXCursor function, const NameSighting *name,
                   Entity *entity);
bool is_defaulted_comparison(Extractor *extractor, CXCursor function);
/* For each cursor of C++. */
void note_template_arguments(Extractor *extractor, WalkFrame *parent, const WalkFrame *frame);

/* effects.c. Of a variable or a field. */
bool object_has_effects(Extractor *extractor, CXCursor object, const Entity *entity);
/* Whether the compiler's wording of a declaration has this text. */
bool is_printed_with(Extractor *extractor, CXCursor declaration, const char *text);

/* runtime.c. For a name that the linker sees as it is written. */
bool is_entry_point(const char *name);
bool is_called_by_runtime(const char *name);

#endif
