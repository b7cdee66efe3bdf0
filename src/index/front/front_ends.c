#include "index/front/front_ends.h"

#include "index/front/names/names.h"
#include "index/front/tablegen/tablegen.h"

static const FrontEnd *const front_ends[] = {
    &tablegen_front_end,
    &names_front_end,
};

const FrontEnd *front_end_at(size_t nth)
{
    return nth < COUNT_OF(front_ends) ? front_ends[nth] : NULL;
}
