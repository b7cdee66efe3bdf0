#import <Cocoa/Cocoa.h>
#import <Metal/Metal.h>
#import "core.h"
@interface Window : NSWindow {
    NSView *_view;
    struct state *_state;
}
@end
@implementation Window
- (void)show:(NSEvent *)event size:(int)size
{
    NSView *view = [[NSView alloc] initWithFrame:NSMakeRect(0, 0, measure(size), 1)];
    [view setWidth:_state->next->width title:view.frame.size.width];
    [NSApp title];
    {
        NSColor *count = [NSColor redColor];
        [view fill:count];
    }
    [view fill:count];
#if 0
    [view fill:measure(2)];
#endif
}
- (void)hide { [_view hide:measure(4)]; }
@end
@implementation NSView (Unknown)
- (void)grow { dispatch_async(dispatch_get_main_queue(), ^{ measure(5); }); }
@end
@interface Table : UITableView <UITableViewDelegate>
@property(nonatomic, weak) id<UITableViewDataSource> source;
@property(nonatomic, getter=title) IBOutlet UILabel *label;
@property int rows;
@end
@implementation Table
@synthesize rows = _total;
- (IBAction)tap:(UIButton *)sender { if (@available(iOS 13, *)) _total = measure(6); }
- (CGColorRef)colour { for (UIView *view in self.subviews) measure(view.tag); return @selector(title); }
@end
int mask;
void widen(void)
{
    NSView *view = make_view();
    [view fill:mask <<= 1];
    [view fill:mask >>= 1];
    [view fill:mask %= 3];
    [view fill:mask];
}
