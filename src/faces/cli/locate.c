/* Which index a command works on. */
#include "faces/cli/command.h"

#include "query/core/versions.h"

const char *named_index_folder(const Invocation *invocation)
{
    const char *folder = parameter_text(&invocation->values, &index_option);
    if (!folder)
        folder = getenv("REFSCOPE_INDEX");
    return folder && *folder ? folder : NULL;
}

const char *find_index_folder(Invocation *invocation, Error *error)
{
    const char *named = named_index_folder(invocation);
    return named ? named : query_find_index(&invocation->arena, invocation->working_folder, error);
}

Query *open_index(Invocation *invocation, Error *error)
{
    IndexPlace place = {find_index_folder(invocation, error),
                        parameter_text(&invocation->values, &rev_option),
                        invocation->working_folder, .is_for_owner = true};
    return place.folder ? query_open_version(place, error) : NULL;
}
