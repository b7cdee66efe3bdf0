/* Which index a command works on. */
#include "faces/cli/command.h"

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
    return query_open_for_user(named_index_folder(invocation), invocation->working_folder, error);
}
