#import "View.h"
namespace engine {
struct Scene { int render(int level) { return level; } };
template <class T> T doubled(T value) { return value * 2; }
}
@interface Bridge : View {
    engine::Scene _scene;
}
@end
@implementation Bridge
- (int)draw:(int)times mode:(enum mode)mode
{
    auto later = [&] { return _scene.render(engine::doubled(self.level)); };
    return later();
}
@end
