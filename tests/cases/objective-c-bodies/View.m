#import "View.h"
#import "core.h"
static int shown;
@interface View ()
@property(nonatomic, copy) NSString *title;
@end
@implementation View
static int helper(void) { return shown; }
+ (instancetype)view { return [[self alloc] init]; }
- (int)draw:(int)times mode:(enum mode)mode
{
    self.level = core_count();
    _level += StyleBold;
    [self setOnTick:core_tick];
    int (^block)(int) = ^(int step) {
        shown = step + times;
        return core_draw(self->_extent.width);
    };
    for (NSNumber *number in @[ @(helper()), @1 ])
        self.title = [NSString stringWithFormat:@"%d", core_count() + number.intValue];
    @try { @autoreleasepool { core_tick(MODE_FAST); } } @finally { core_tick(0); }
    return block(mode);
}
@end
@implementation View (Again)
- (void)again { [self draw:2 mode:MODE_SLOW]; }
@end
