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
@end
