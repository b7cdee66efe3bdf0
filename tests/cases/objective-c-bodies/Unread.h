#import "View.h"
@interface Unread : View
@property struct extent room;
@end
