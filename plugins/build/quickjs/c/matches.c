// QuickJS itself, and one function that needs its insides: a loop over a regex's matches. It makes no
// array for each match, which is most of what exec costs.

#include "quickjs.c"

#include "matches.h"

static JSValue captured(JSContext *ctx, JSString *text, uint8_t *const *span) {
  if (!span[0] || !span[1]) return JS_UNDEFINED;
  return js_sub_string(ctx, text, (span[0] - str8(text)) >> text->is_wide_char, (span[1] - str8(text)) >> text->is_wide_char);
}

static bool replace_all(JSContext *ctx, const uint8_t *regex, JSString *text, JSValueConst replacement, AddSite *add_site) {
  int count = lre_get_capture_count(regex), wide = text->is_wide_char;
  uint8_t *capture[lre_get_alloc_count(regex)], *units = str8(text);
  JSValue groups[count];
  for (int next = 0; next <= text->len;) {
    int found = lre_exec(capture, regex, units, next, text->len, wide, ctx);
    if (found < 0) JS_ThrowInternalError(ctx, "a regex could not be run");
    if (found <= 0) return found == 0;

    int start = (capture[0] - units) >> wide, end = (capture[1] - units) >> wide;
    for (int i = 0; i < count; i++) groups[i] = captured(ctx, text, &capture[2 * i]);
    JSValue changed = JS_Call(ctx, replacement, JS_UNDEFINED, count, groups);
    bool failed = JS_IsException(changed);
    if (!failed && !JS_IsUndefined(changed) && !JS_IsStrictEqual(ctx, changed, groups[0])) {
      failed = !add_site(3, (JSValue[]){js_int32(start), js_int32(end), changed});
    }
    JS_FreeValue(ctx, changed);
    for (int i = 0; i < count; i++) JS_FreeValue(ctx, groups[i]);
    if (failed) return false;
    next = end > start ? end : string_advance_index(text, end, true);
  }
  return true;
}

bool replace_each(JSContext *ctx, JSValueConst text, JSValueConst regex, JSValueConst replacement, AddSite *add_site) {
  JSRegExp *parts = js_get_regexp(ctx, regex, true);
  if (!parts) return false;
  JSValue flat = JS_ToString(ctx, text);
  if (JS_IsException(flat)) return false;
  // The replacement may compile the regex anew, which would free this code.
  JSValue code = js_dup(JS_MKPTR(JS_TAG_STRING, parts->bytecode));
  bool done = replace_all(ctx, str8(parts->bytecode), JS_VALUE_GET_STRING(flat), replacement, add_site);
  JS_FreeValue(ctx, code);
  JS_FreeValue(ctx, flat);
  return done;
}
