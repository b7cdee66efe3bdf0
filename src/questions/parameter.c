#include "questions/parameter.h"

#include "base/buffer.h"
#include "base/memory.h"

#include <limits.h>

const Parameter *parameters_find(ParameterList list, const char *name)
{
    parameters_each (parameter, list)
        if (string_equal(parameter->name, name))
            return parameter;
    return NULL;
}

const char *parameter_nth(const ParameterValues *values, const Parameter *parameter, size_t nth)
{
    return values->find(values->context, parameter, nth);
}

const char *parameter_text(const ParameterValues *values, const Parameter *parameter)
{
    const char *last = NULL;
    const char *value = NULL;
    for (size_t nth = 0; (value = parameter_nth(values, parameter, nth)); nth++)
        last = value;
    return last;
}

bool parameter_is_set(const ParameterValues *values, const Parameter *parameter)
{
    const char *value = parameter_text(values, parameter);
    return value && !string_equal(value, "0") && !string_equal(value, "false");
}

/* For any other text, the position of the NULL that ends the words. */
static unsigned position_of_word(const Parameter *parameter, const char *text)
{
    unsigned position = 0;
    while (parameter->words[position] && !string_equal(parameter->words[position], text))
        position++;
    return position;
}

unsigned parameter_number(const ParameterValues *values, const Parameter *parameter,
                          unsigned otherwise)
{
    const char *text = parameter_text(values, parameter);
    if (!text)
        return otherwise;
    return parameter->type == PARAMETER_WORD ? position_of_word(parameter, text)
                                             : (unsigned)strtoull(text, NULL, 10);
}

static bool check_number(const Parameter *parameter, const char *dashes, const char *text,
                         Error *error)
{
    unsigned long long value = strtoull(text, NULL, 10);
    if (!*text || text[strspn(text, "0123456789")] || value < parameter->least)
        return error_set(error, "%s%s takes a whole number from %u up, not '%s'", dashes,
                         parameter->name, parameter->least, text);
    unsigned most = parameter->most ? parameter->most : UINT_MAX;
    return value <= most || error_set(error, "%s%s %s is too large; the most is %u", dashes,
                                      parameter->name, text, most);
}

static bool check_word(const Parameter *parameter, const char *dashes, const char *text,
                       Error *error)
{
    const char *const *words = parameter->words;
    if (words[position_of_word(parameter, text)])
        return true;
    Buffer choices = {0};
    buffer_add_string(&choices, words[0]);
    for (size_t i = 1; words[i]; i++)
        buffer_format(&choices, "%s%s", words[i + 1] ? ", " : " or ", words[i]);
    error_format(error, "%s%s takes %s, not '%s'", dashes, parameter->name, buffer_string(&choices),
                 text);
    buffer_release(&choices);
    return false;
}

bool parameter_check(const Parameter *parameter, const ParameterValues *values, Error *error)
{
    if (parameter->type != PARAMETER_NUMBER && parameter->type != PARAMETER_WORD)
        return true;
    const char *text = NULL;
    for (size_t nth = 0; (text = parameter_nth(values, parameter, nth)); nth++) {
        bool is_overridden = !parameter->repeats && parameter_nth(values, parameter, nth + 1);
        if (!is_overridden && !(parameter->type == PARAMETER_NUMBER ? check_number : check_word)(
                                  parameter, values->dashes, text, error))
            return false;
    }
    return true;
}

bool parameters_check(ParameterList list, const ParameterValues *values, Error *error)
{
    parameters_each (parameter, list)
        if (!parameter_check(parameter, values, error))
            return false;
    return true;
}

bool usage_check(const Usage *usage, const ParameterValues *values, Error *error)
{
    if (!parameters_check(usage->options, values, error))
        return false;
    parameters_each (operand, usage->operands)
        if (!operand->is_optional && !parameter_text(values, operand))
            return error_set(error, "%s", operand->if_missing);
    return true;
}
