/* Describes an option that an index remembers from run to run. The driver has most of them (see
 * index/driver/settings.h), and a front end may bring one of its own. */
#ifndef REFSCOPE_FRONT_HOST_SETTING_KIND_H
#define REFSCOPE_FRONT_HOST_SETTING_KIND_H

typedef enum {
    SETTING_FLAG = 1 << 0,     /* it takes no value, and has "" for one */
    SETTING_LIST = 1 << 1,     /* all its values count, not just the last */
    SETTING_PLACE = 1 << 2,    /* a path that says where the tree or its databases are */
    SETTING_PROGRAM = 1 << 3,  /* a path if it has a slash, and else a name */
    SETTING_HOLDS = 1 << 4,    /* until --forget, also for a run with a PATH */
    SETTING_HARMLESS = 1 << 5, /* it is taken even from a stranger */
    SETTING_MAPPING = 1 << 6,  /* FROM=TO, where TO is a path; each FROM has one value */
} SettingTrait;

typedef struct {
    const char *name; /* that of its option */
    unsigned traits;
} SettingKind;

#endif
