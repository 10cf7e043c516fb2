// The exports of ABI 1, over QuickJS. Each row goes to the script, which writes its reply through the
// functions of the global `native`. plugins/build/script/runtime/native.ts describes them.

#include <malloc.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "matches.h"

#define EXPORT(name) __attribute__((export_name(#name))) name
#define NATIVE(name) static JSValue native_##name(JSContext *ctx, JSValueConst self, int argc, JSValueConst *argv)

enum { PAGE = 65536, SCRIPT_GAP = 1024, SCRIPT_STACK = 768 << 10 };
enum { ROW_HEAD = 5, SEED_SIZE = 8, POPULATION_AT = 6, SITE_COUNT_AT = 10 };

static JSContext *context;
static JSValue server;

static struct { uint8_t *bytes; size_t length, capacity, row; } reply;

// The text of the row that is being perturbed, with the last offset found in it.
static struct { const uint8_t *bytes; uint32_t length, byte, unit; } text;

static uint64_t random_state;

static void print(const char *line, size_t length) { (void)!write(STDERR_FILENO, line, length); }

static _Noreturn void panic(const char *message) {
  print("panic: ", 7);
  print(message, strlen(message));
  __builtin_trap();
}

// A script could catch a lack of memory and answer wrongly. A trap lets the host try a new instance.
static void *allocated(void *block) {
  if (!block) panic("out of memory");
  return block;
}

static void *script_calloc(void *_, size_t count, size_t size) { return allocated(calloc(count, size)); }
static void *script_malloc(void *_, size_t size) { return allocated(malloc(size)); }
static void script_free(void *_, void *block) { free(block); }
static void *script_realloc(void *_, void *block, size_t size) { return size ? allocated(realloc(block, size)) : (free(block), NULL); }
static size_t script_size(const void *block) { return malloc_usable_size((void *)block); }

static uint32_t load32(const uint8_t *at) {
  uint32_t n;
  memcpy(&n, at, 4);
  return n;
}

static void store32(uint8_t *at, uint32_t n) { memcpy(at, &n, 4); }

static uint8_t *extend(size_t size) {
  if (size > SIZE_MAX / 2 - reply.length) panic("out of memory");
  if (reply.length + size > reply.capacity) {
    reply.capacity = 2 * (reply.length + size);
    reply.bytes = allocated(realloc(reply.bytes, reply.capacity));
  }
  reply.length += size;
  return reply.bytes + reply.length - size;
}

static void put32(uint32_t n) { store32(extend(4), n); }

static bool put_text(JSValueConst value, bool with_length) {
  size_t length;
  const char *utf8 = JS_ToCStringLen(context, &length, value);
  if (!utf8) return false;
  if (with_length) put32(length);
  memcpy(extend(length), utf8, length);
  JS_FreeCString(context, utf8);
  return true;
}

static uint32_t to_u32(JSValueConst value) {
  uint32_t n = 0;
  JS_ToUint32(context, &n, value);
  return n;
}

static void start_row(uint8_t status) {
  reply.length = reply.row;
  *extend(ROW_HEAD) = status;
}

// put_offset turns a JavaScript index into a byte offset. It walks from the last one, which is near.
static bool put_offset(JSValueConst value) {
  double index = -1;
  if (JS_IsNumber(value)) JS_ToFloat64(context, &index, value);
  bool plausible = index >= 0 && index <= text.length && index == (uint32_t)index;
  uint32_t unit = plausible ? index : 0;
  while (text.unit > unit) {
    do text.byte--;
    while ((text.bytes[text.byte] & 0xc0) == 0x80);
    text.unit -= text.bytes[text.byte] >= 0xf0 ? 2 : 1;
  }
  while (text.unit < unit && text.byte < text.length) {
    uint8_t lead = text.bytes[text.byte];
    text.byte += lead < 0x80 ? 1 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
    text.unit += lead >= 0xf0 ? 2 : 1;
  }
  if (!plausible || text.unit < unit) {
    const char *shown = JS_ToCString(context, value);
    if (shown) JS_ThrowRangeError(context, "%s is not an index of the text", shown);
    JS_FreeCString(context, shown);
    return false;
  }
  if (text.unit > unit) {
    JS_ThrowRangeError(context, "index %u cuts a character in two; a regex needs the u flag", unit);
    return false;
  }
  put32(text.byte);
  return true;
}

static bool put_edit(JSValueConst start, JSValueConst end, JSValueConst replacement) {
  if (JS_IsString(replacement)) return put_offset(start) && put_offset(end) && put_text(replacement, true);
  JS_ThrowTypeError(context, "a replacement must be a string");
  return false;
}

// A site that throws leaves the reply as it was, since the script may catch that and go on.
static bool add_site(int count, JSValueConst *edits) {
  if (!text.bytes) {
    JS_ThrowTypeError(context, "edits can only be proposed for a text, during propose");
    return false;
  }
  size_t before = reply.length;
  put32(count / 3);
  for (int i = 0; i + 3 <= count; i += 3) {
    if (!put_edit(edits[i], edits[i + 1], edits[i + 2])) {
      reply.length = before;
      return false;
    }
  }
  uint8_t *sites = reply.bytes + reply.row + SITE_COUNT_AT;
  store32(sites, load32(sites) + 1);
  return true;
}

static uint64_t split_mix(void) {
  uint64_t z = random_state += 0x9e3779b97f4a7c15;
  z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
  z = (z ^ z >> 27) * 0x94d049bb133111eb;
  return z ^ z >> 31;
}

NATIVE(site) { return add_site(argc, argv) ? JS_UNDEFINED : JS_EXCEPTION; }
NATIVE(replaceEach) { return replace_each(ctx, argv[0], argv[1], argv[2], add_site) ? JS_UNDEFINED : JS_EXCEPTION; }
NATIVE(text) { return put_text(argv[0], true) ? JS_UNDEFINED : JS_EXCEPTION; }
NATIVE(raw) { return put_text(argv[0], false) ? JS_UNDEFINED : JS_EXCEPTION; }
NATIVE(random) { return JS_NewFloat64(ctx, (split_mix() >> 11) * 0x1p-53); }

NATIVE(below) {
  double n = 0;
  if (JS_IsNumber(argv[0])) JS_ToFloat64(ctx, &n, argv[0]);
  bool whole_and_positive = n >= 1 && n <= 0x1p53 && n == (uint64_t)n;
  if (!whole_and_positive) return JS_ThrowRangeError(ctx, "a random choice needs a whole number of options, from 1");
  return JS_NewInt64(ctx, (unsigned __int128)split_mix() * (uint64_t)n >> 64);
}

NATIVE(population) {
  uint32_t population = to_u32(argv[0]);
  if (text.bytes) store32(reply.bytes + reply.row + POPULATION_AT, population);
  return JS_UNDEFINED;
}

NATIVE(restart) {
  text.bytes = NULL;
  start_row(to_u32(argv[0]));
  return JS_UNDEFINED;
}

NATIVE(u8) {
  uint8_t n = to_u32(argv[0]);
  *extend(1) = n;
  return JS_UNDEFINED;
}

NATIVE(u32) {
  put32(to_u32(argv[0]));
  return JS_UNDEFINED;
}

NATIVE(append) {
  size_t length;
  const uint8_t *bytes = JS_GetUint8Array(ctx, &length, argv[0]);
  if (!bytes) return JS_EXCEPTION;
  memcpy(extend(length), bytes, length);
  return JS_UNDEFINED;
}

NATIVE(encode) {
  size_t length;
  const char *utf8 = JS_ToCStringLen(ctx, &length, argv[0]);
  if (!utf8) return JS_EXCEPTION;
  JSValue bytes = JS_NewUint8ArrayCopy(ctx, (const uint8_t *)utf8, length);
  JS_FreeCString(ctx, utf8);
  return bytes;
}

NATIVE(decode) {
  size_t length;
  const uint8_t *bytes = JS_GetUint8Array(ctx, &length, argv[0]);
  return bytes ? JS_NewStringLen(ctx, (const char *)bytes, length) : JS_EXCEPTION;
}

NATIVE(print) {
  size_t length;
  const char *line = JS_ToCStringLen(ctx, &length, argv[0]);
  if (!line) return JS_EXCEPTION;
  print(line, length);
  JS_FreeCString(ctx, line);
  return JS_UNDEFINED;
}

NATIVE(evaluate) {
  size_t length;
  const char *source = JS_ToCStringLen(ctx, &length, argv[0]);
  if (!source) return JS_EXCEPTION;
  JSValue result = JS_Eval(ctx, source, length, "<bundle>", JS_EVAL_TYPE_GLOBAL);
  JS_FreeCString(ctx, source);
  return result;
}

NATIVE(serve) {
  server = JS_DupValue(ctx, argv[0]);
  return JS_UNDEFINED;
}

#define ENTRY(name, arguments) JS_CFUNC_DEF(#name, arguments, native_##name)

static const JSCFunctionListEntry natives[] = {
    ENTRY(site, 3),   ENTRY(population, 1), ENTRY(restart, 1), ENTRY(u8, 1),     ENTRY(u32, 1),
    ENTRY(text, 1),   ENTRY(raw, 1),        ENTRY(append, 1),  ENTRY(encode, 1), ENTRY(decode, 1),
    ENTRY(random, 0), ENTRY(below, 1),      ENTRY(print, 1),   ENTRY(evaluate, 1), ENTRY(serve, 1),
    ENTRY(replaceEach, 3),
};

static JSValue or_panic(JSValue result) {
  if (!JS_IsException(result)) return result;
  const char *message = JS_ToCString(context, JS_GetException(context));
  panic(message ? message : "an error without a message");
}

static JSValue call_server(const char *name, int argc, JSValueConst *argv) {
  JSValue function = or_panic(JS_GetPropertyStr(context, server, name));
  JSValue result = or_panic(JS_Call(context, function, server, argc, argv));
  JS_FreeValue(context, function);
  return result;
}

extern uint8_t __heap_base;

// start runs the script, which quickjs.Link put just past the engine's own pages, with its length before it.
static void start(void) {
  if (context) return;
  const uint8_t *script = (uint8_t *)((((uintptr_t)&__heap_base + PAGE - 1) & -PAGE) + SCRIPT_GAP) + 4;
  uint32_t length = load32(script - 4);
  // The allocator takes those pages for its own, so its first block is made to cover the script.
  static void *volatile cover;
  cover = allocated(malloc(script + length + 1 - &__heap_base));

  static const JSMallocFunctions memory = {script_calloc, script_malloc, script_free, script_realloc, script_size};
  JSRuntime *runtime = JS_NewRuntime2(&memory, NULL);
  JS_SetMaxStackSize(runtime, SCRIPT_STACK);
  context = JS_NewContext(runtime);
  JSValue native = JS_NewObject(context);
  JS_SetPropertyFunctionList(context, native, natives, sizeof natives / sizeof *natives);
  JS_SetPropertyStr(context, JS_GetGlobalObject(context), "native", native);
  or_panic(JS_Eval(context, (const char *)script, length, "<runtime>", JS_EVAL_TYPE_GLOBAL));
  free(cover);
}

static uint64_t place_of_reply(void) { return (uint64_t)(uintptr_t)reply.bytes << 32 | reply.length; }

// perturb_row starts a reply of no sites, and gives the script the text and whatever follows it.
static JSValue perturb_row(JSValueConst answer, const uint8_t *row, uint32_t size) {
  memcpy(&random_state, row, SEED_SIZE);
  text = (typeof(text)){.bytes = row + SEED_SIZE + 4, .length = load32(row + SEED_SIZE)};
  memset(extend(1 + 4 + 4), 0, 1 + 4 + 4);
  const uint8_t *rest = text.bytes + text.length;
  bool only_text = !load32(rest) && !load32(rest + 4);
  JSValue arguments[] = {
      JS_NewStringLen(context, (const char *)text.bytes, text.length),
      only_text ? JS_UNDEFINED : JS_NewUint8ArrayCopy(context, rest, row + size - rest),
  };
  JSValue result = JS_Call(context, answer, JS_UNDEFINED, 2, arguments);
  JS_FreeValue(context, arguments[0]);
  JS_FreeValue(context, arguments[1]);
  text.bytes = NULL;
  return result;
}

// value_row seeds the generator with an FNV-1a hash of the row, which has no seed of its own.
static JSValue value_row(JSValueConst answer, const uint8_t *row, uint32_t size) {
  random_state = 0xcbf29ce484222325;
  for (uint32_t i = 0; i < size; i++) random_state = (random_state ^ row[i]) * 0x100000001b3;
  JSValue bytes = JS_NewUint8ArrayCopy(context, row, size);
  JSValue result = JS_Call(context, answer, JS_UNDEFINED, 1, &bytes);
  JS_FreeValue(context, bytes);
  return result;
}

// batch asks the server's method for the function that answers a row of this item and use.
static uint64_t batch(const char *method, const uint8_t *request, typeof(value_row) *answer_row) {
  start();
  JSValue item_and_use[] = {JS_NewUint32(context, load32(request)), JS_NewUint32(context, load32(request + 4))};
  JSValue answer = call_server(method, 2, item_and_use);
  const uint8_t *row = request + 12;
  reply.length = 0;
  for (uint32_t left = load32(request + 8); left > 0; left--, row += 4 + load32(row)) {
    reply.row = reply.length;
    start_row(0);
    JSValue result = answer_row(answer, row + 4, load32(row));
    if (JS_IsException(result)) {
      result = JS_GetException(context);
      JS_FreeValue(context, call_server("fail", 1, &result));
    }
    JS_FreeValue(context, result);
    store32(reply.bytes + reply.row + 1, reply.length - reply.row - ROW_HEAD);
  }
  JS_FreeValue(context, answer);
  return place_of_reply();
}

void EXPORT(jostle_abi_1)(void) {}

void *EXPORT(jostle_alloc)(uint32_t size) {
  static void *request;
  start();
  free(request);
  return request = malloc(size);
}

uint64_t EXPORT(jostle_describe)(void) {
  start();
  reply.length = 0;
  JS_FreeValue(context, call_server("describe", 0, NULL));
  return place_of_reply();
}

uint64_t EXPORT(jostle_init)(const uint8_t *request, uint32_t _) { return batch("init", request, value_row); }
uint64_t EXPORT(jostle_open)(const uint8_t *request, uint32_t _) { return batch("open", request, value_row); }
uint64_t EXPORT(jostle_perturb)(const uint8_t *request, uint32_t _) { return batch("perturb", request, perturb_row); }
uint64_t EXPORT(jostle_check)(const uint8_t *request, uint32_t _) { return batch("check", request, value_row); }
uint64_t EXPORT(jostle_predict)(const uint8_t *request, uint32_t _) { return batch("predict", request, value_row); }
uint64_t EXPORT(jostle_request)(const uint8_t *request, uint32_t _) { return batch("request", request, value_row); }
uint64_t EXPORT(jostle_answer)(const uint8_t *request, uint32_t _) { return batch("answer", request, value_row); }
