/* Reads parameters, and says what is wrong with them. */
#include "questions/request.h"

#include <limits.h>

const char *parameter_text(const Parameters *parameters, const char *name)
{
    const char *last = NULL;
    const char *value = NULL;
    for (size_t nth = 0; (value = parameters->find(parameters->context, name, nth)); nth++)
        last = value;
    return last;
}

bool parameter_is_set(const Parameters *parameters, const char *name)
{
    const char *value = parameter_text(parameters, name);
    return value && !string_equal(value, "0") && !string_equal(value, "false");
}

bool parameter_number(const Parameters *parameters, const char *name, unsigned least,
                      unsigned *number, Error *error)
{
    const char *text = parameter_text(parameters, name);
    if (!text)
        return true;
    unsigned long long value = strtoull(text, NULL, 10);
    if (!*text || text[strspn(text, "0123456789")] || value < least)
        return error_set(error, "%s%s takes a whole number from %u up, not '%s'",
                         parameters->dashes, name, least, text);
    if (value > UINT_MAX)
        return error_set(error, "%s%s %s is too large", parameters->dashes, name, text);
    *number = (unsigned)value;
    return true;
}

bool parameter_paging(const Parameters *parameters, unsigned default_limit, Paging *paging,
                      Error *error)
{
    unsigned limit = default_limit;
    unsigned offset = 0;
    bool ok = parameter_number(parameters, "limit", 0, &limit, error) &&
              parameter_number(parameters, "offset", 0, &offset, error);
    *paging = (Paging){.offset = offset, .limit = limit};
    return ok;
}
