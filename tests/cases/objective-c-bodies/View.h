#import <Foundation/Foundation.h>
#import "core.h"
NS_ASSUME_NONNULL_BEGIN
typedef NS_ENUM(NSInteger, Style) { StylePlain, StyleBold };
@protocol Drawing
- (int)draw:(int)times mode:(enum mode)mode;
@end
@interface View : NSObject <Drawing> {
    struct extent _extent;
}
@property(nonatomic) handler onTick;
@property(nonatomic) int level;
+ (instancetype)view;
@end
NS_ASSUME_NONNULL_END
