/* refscope reads this where Foundation's own headers are missing. It has the macros without which
 * a class cannot be parsed, and the most used types. They only let the code be parsed. */
#include <limits.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#if __has_include(<stdlib.h>)
#include <assert.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#endif

#ifdef __cplusplus
#define FOUNDATION_EXTERN extern "C"
#else
#define FOUNDATION_EXTERN extern
#endif
#define FOUNDATION_EXPORT FOUNDATION_EXTERN
#define NS_INLINE static inline
#define NS_ENUM(type, name) enum name : type name; enum name : type
#define NS_CLOSED_ENUM NS_ENUM
#define NS_OPTIONS(type, name) type name; enum : type
#define NS_ASSUME_NONNULL_BEGIN
#define NS_ASSUME_NONNULL_END
#define NS_DESIGNATED_INITIALIZER
#define NS_UNAVAILABLE
#define NS_REQUIRES_SUPER
#define NS_REQUIRES_NIL_TERMINATION
#define NS_NOESCAPE
#define NS_ROOT_CLASS
#define NS_REFINED_FOR_SWIFT
#define NS_TYPED_ENUM
#define NS_STRING_ENUM
#define NS_FORMAT_FUNCTION(format, first)
#define NS_SWIFT_NAME(...)
#define NS_SWIFT_UNAVAILABLE(...)
#define NS_AVAILABLE(...)
#define NS_DEPRECATED(...)
#ifndef API_AVAILABLE
#define API_AVAILABLE(...)
#define API_DEPRECATED(...)
#define API_UNAVAILABLE(...)
#endif
#define NSAssert(condition, ...) ((void)(condition), NSLog(__VA_ARGS__))
#define NSCAssert NSAssert
#define NSParameterAssert(condition) ((void)(condition))

#if __has_include(<objc/objc.h>)
#include <objc/objc.h>
#else
typedef signed char BOOL;
#define YES __objc_yes
#define NO __objc_no
#define nil NULL
#define Nil NULL
#endif

typedef long NSInteger;
typedef unsigned long NSUInteger;
typedef double NSTimeInterval, CGFloat;
typedef struct _NSRange { NSUInteger location, length; } NSRange;
typedef struct CGPoint { CGFloat x, y; } CGPoint, NSPoint;
typedef struct CGSize { CGFloat width, height; } CGSize, NSSize;
typedef struct CGRect { CGPoint origin; CGSize size; } CGRect, NSRect;
static const NSInteger NSNotFound = LONG_MAX;

@class NSString;
FOUNDATION_EXTERN void NSLog(NSString *format, ...);
FOUNDATION_EXTERN NSRange NSMakeRange(NSUInteger location, NSUInteger length);

@protocol NSObject
@property(readonly) NSUInteger hash;
@property(readonly, copy) NSString *description;
- (Class)class;
- (BOOL)isEqual:(id)other;
- (BOOL)isKindOfClass:(Class)type;
- (BOOL)respondsToSelector:(SEL)selector;
- (instancetype)retain;
- (oneway void)release;
- (instancetype)autorelease;
@end

@protocol NSCopying
@end
@protocol NSCoding
@end

@interface NSObject <NSObject>
+ (instancetype)alloc;
+ (instancetype)new;
+ (Class)class;
- (instancetype)init;
- (void)dealloc;
- (id)copy;
- (id)mutableCopy;
@end

@interface NSString : NSObject <NSCopying>
@property(readonly) NSUInteger length;
@property(readonly) const char *UTF8String;
+ (instancetype)stringWithFormat:(NSString *)format, ...;
+ (instancetype)stringWithUTF8String:(const char *)text;
- (instancetype)initWithUTF8String:(const char *)text;
- (BOOL)isEqualToString:(NSString *)other;
@end

@interface NSMutableString : NSString
- (void)appendString:(NSString *)text;
- (void)appendFormat:(NSString *)format, ...;
@end

/* A literal such as @(1), @[a] or @{k: v} is a call of one of the class methods below. */
#define REFSCOPE_NUMBER(Name, name, T)                                                             \
    +(NSNumber *)numberWith##Name : (T)value;                                                      \
    @property(readonly) T name##Value;
@interface NSNumber : NSObject <NSCopying>
REFSCOPE_NUMBER(Bool, bool, BOOL)
REFSCOPE_NUMBER(Char, char, char)
REFSCOPE_NUMBER(UnsignedChar, unsignedChar, unsigned char)
REFSCOPE_NUMBER(Short, short, short)
REFSCOPE_NUMBER(UnsignedShort, unsignedShort, unsigned short)
REFSCOPE_NUMBER(Int, int, int)
REFSCOPE_NUMBER(UnsignedInt, unsignedInt, unsigned)
REFSCOPE_NUMBER(Long, long, long)
REFSCOPE_NUMBER(UnsignedLong, unsignedLong, unsigned long)
REFSCOPE_NUMBER(LongLong, longLong, long long)
REFSCOPE_NUMBER(UnsignedLongLong, unsignedLongLong, unsigned long long)
REFSCOPE_NUMBER(Integer, integer, NSInteger)
REFSCOPE_NUMBER(UnsignedInteger, unsignedInteger, NSUInteger)
REFSCOPE_NUMBER(Float, float, float)
REFSCOPE_NUMBER(Double, double, double)
@end

@interface NSArray<__covariant Element> : NSObject <NSCopying>
@property(readonly) NSUInteger count;
+ (instancetype)array;
+ (instancetype)arrayWithObjects:(const Element[])objects count:(NSUInteger)count;
- (Element)objectAtIndex:(NSUInteger)index;
- (Element)objectAtIndexedSubscript:(NSUInteger)index;
@end

@interface NSMutableArray<Element> : NSArray<Element>
- (void)addObject:(Element)object;
- (void)setObject:(Element)object atIndexedSubscript:(NSUInteger)index;
@end

@interface NSDictionary<__covariant Key, __covariant Value> : NSObject <NSCopying>
@property(readonly) NSUInteger count;
+ (instancetype)dictionary;
+ (instancetype)dictionaryWithObjects:(const Value[])objects
                              forKeys:(const id[])keys
                                count:(NSUInteger)count;
- (Value)objectForKey:(Key)key;
- (Value)objectForKeyedSubscript:(Key)key;
@end

@interface NSMutableDictionary<Key, Value> : NSDictionary<Key, Value>
- (void)setObject:(Value)object forKey:(Key)key;
- (void)setObject:(Value)object forKeyedSubscript:(Key)key;
@end

@interface NSData : NSObject <NSCopying>
@property(readonly) NSUInteger length;
@property(readonly) const void *bytes;
+ (instancetype)dataWithBytes:(const void *)bytes length:(NSUInteger)length;
@end

@class NSAutoreleasePool, NSBundle, NSDate, NSError, NSException, NSNotification, NSSet, NSURL;
