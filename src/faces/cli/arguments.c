#include "faces/cli/arguments.h"

#include "base/slice.h"

/* The option that `word` names, or NULL. `*attached` is a value within the word. */
static const Parameter *find_option(ParameterList known, const char *word, const char **attached)
{
    bool is_long = word[1] == '-';
    Slice name = {word + 2, is_long ? strcspn(word + 2, "=") : 0};
    const char *rest = name.data + name.length;
    *attached = *rest ? rest + is_long : NULL;
    parameters_each (option, known)
        if (is_long ? slice_is(name, option->name) : word[1] == option->letter)
            return option;
    return NULL;
}

/* Takes the option at `*cursor`, and leaves the cursor on the last word that it used. */
static bool take_option(Arguments *arguments, ParameterList known, char *const **cursor,
                        Error *error)
{
    const char *word = **cursor;
    const char *value = NULL;
    const Parameter *option = find_option(known, word, &value);
    if (!option) {
        arguments->unknown = arguments->unknown ? arguments->unknown : word;
        return true;
    }
    bool is_flag = option->type == PARAMETER_FLAG;
    if (value && is_flag)
        return error_set(error, "--%s takes no value", option->name);
    if (!value && !is_flag && (*cursor)[1])
        value = *++*cursor;
    if (!is_flag && !(value && *value))
        return error_set(error, "--%s needs a value: %s", option->name, option->placeholder);
    vector_push(&arguments->options, (GivenOption){option->name, is_flag ? "" : value});
    return true;
}

bool arguments_parse(Arguments *arguments, ParameterList known, char *const *argv, Error *error)
{
    bool ok = true;
    bool only_words = false;
    Error later;
    for (; *argv; argv++) {
        const char *word = *argv;
        if (only_words || word[0] != '-' || !word[1])
            vector_push(&arguments->words, word);
        else if (string_equal(word, "--"))
            only_words = true;
        else if (!take_option(arguments, known, &argv, ok ? error : &later))
            ok = false;
    }
    return ok;
}

void arguments_release(Arguments *arguments)
{
    vector_release(&arguments->words);
    vector_release(&arguments->options);
}

const char *arguments_value(const Arguments *arguments, const Parameter *option, size_t nth)
{
    vector_each (given, &arguments->options)
        if (string_equal(given->name, option->name) && nth-- == 0)
            return given->value;
    return NULL;
}

bool arguments_have(const Arguments *arguments, const Parameter *option)
{
    return arguments_value(arguments, option, 0) != NULL;
}
