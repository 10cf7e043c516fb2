// QuickJS searches for a regex by running it at every position. This file compiles its regex library
// with a table of the characters that can start a match, and runs it only there.

#define lre_compile compile_without_table
#define lre_exec match_at
#include "libregexp.c"
#undef lre_compile
#undef lre_exec

// The table has a byte for each ASCII character, which says what may come before it in a match.
enum { TABLE_SIZE = 128, AFTER_OTHER = 1, AFTER_WORD = 2, AFTER_ANY = 3 };

// The loop over positions that starts the code of every regex that is not sticky.
enum { SEARCH_LOOP_SIZE = 11, GOTO_SIZE = 5 };

// Past these, any character is taken to start a match.
enum { MAX_STEPS = 20000, MAX_DEPTH = 2000 };

typedef struct {
  uint8_t table[TABLE_SIZE];
  bool unicode;
  int steps;
} Starts;

static bool in_ranges(const uint8_t *pc, uint32_t c, bool wide) {
  for (int i = 0, count = get_u16(pc); i < count; i++) {
    uint32_t low = wide ? get_u32(pc + 2 + 8 * i) : get_u16(pc + 2 + 4 * i);
    uint32_t high = wide ? get_u32(pc + 6 + 8 * i) : get_u16(pc + 4 + 4 * i);
    if (c <= high) return c >= low;
  }
  return false;
}

// may_accept errs towards true, which is its answer for any instruction that it does not know.
static bool may_accept(const uint8_t *pc, uint32_t c, bool unicode) {
  switch (*pc) {
  case REOP_char: return get_u16(pc + 1) == c;
  case REOP_char_i: return get_u16(pc + 1) == lre_canonicalize(c, unicode);
  case REOP_range: return in_ranges(pc + 1, c, false);
  case REOP_range_i: return in_ranges(pc + 1, lre_canonicalize(c, unicode), false);
  case REOP_range32: return in_ranges(pc + 1, c, true);
  case REOP_range32_i: return in_ranges(pc + 1, lre_canonicalize(c, unicode), true);
  case REOP_space: return lre_is_space(c);
  default: return true;
  }
}

// add_starts follows every path from pc to its first instruction that may take a character.
static void add_starts(Starts *starts, const uint8_t *pc, bool at_boundary, int depth) {
  for (;;) {
    if (++starts->steps > MAX_STEPS || depth > MAX_DEPTH) {
      memset(starts->table, AFTER_ANY, TABLE_SIZE);
      return;
    }
    const uint8_t *next = pc + reopcode_info[*pc].size;
    switch (*pc) {
    case REOP_word_boundary:
    case REOP_word_boundary_i:
      at_boundary = true;
      pc = next;
      break;
    case REOP_save_start:
    case REOP_save_end:
    case REOP_save_reset:
    case REOP_set_i32:
    case REOP_set_char_pos:
    case REOP_line_start:
    case REOP_line_start_m:
      pc = next;
      break;
    case REOP_split_goto_first:
    case REOP_split_next_first:
      add_starts(starts, next + (int)get_u32(pc + 1), at_boundary, depth + 1);
      pc = next;
      break;
    case REOP_goto:
    case REOP_lookahead:
    case REOP_negative_lookahead:
      pc = next + (int)get_u32(pc + 1);
      break;
    default:
      for (int c = 0; c < TABLE_SIZE; c++) {
        int across_boundary = lre_is_word_byte(c) ? AFTER_OTHER : AFTER_WORD;
        if (may_accept(pc, c, starts->unicode)) starts->table[c] |= at_boundary ? across_boundary : AFTER_ANY;
      }
      return;
    }
  }
}

// lre_compile puts the table after the last instruction, and makes the code skip its own loop.
uint8_t *lre_compile(int *size, char *error, int error_size, const char *source, size_t length, int flags, void *opaque) {
  uint8_t *plain = compile_without_table(size, error, error_size, source, length, flags, opaque);
  if (!plain || flags & LRE_FLAG_STICKY) return plain;
  uint8_t *regex = lre_realloc(opaque, plain, *size + TABLE_SIZE);
  if (!regex) abort();
  uint8_t *code = regex + RE_HEADER_LEN;
  uint32_t code_size = get_u32(regex + RE_HEADER_BYTECODE_LEN);
  Starts starts = {.unicode = flags & (LRE_FLAG_UNICODE | LRE_FLAG_UNICODE_SETS)};
  add_starts(&starts, code + SEARCH_LOOP_SIZE, false, 0);

  memmove(code + code_size + TABLE_SIZE, code + code_size, *size - RE_HEADER_LEN - code_size);
  memcpy(code + code_size, starts.table, TABLE_SIZE);
  put_u32(regex + RE_HEADER_BYTECODE_LEN, code_size + TABLE_SIZE);
  *size += TABLE_SIZE;
  code[0] = REOP_goto;
  put_u32(code + 1, SEARCH_LOOP_SIZE - GOTO_SIZE);
  return regex;
}

static inline uint32_t unit_at(const uint8_t *text, int index, int wide) {
  return wide ? ((const uint16_t *)text)[index] : text[index];
}

static inline int class_of(uint32_t c) {
  if (c >= TABLE_SIZE) return AFTER_ANY;
  return lre_is_word_byte(c) ? AFTER_WORD : AFTER_OTHER;
}

int lre_exec(uint8_t **capture, const uint8_t *regex, const uint8_t *text, int index, int length, int wide, void *opaque) {
  if (lre_get_flags(regex) & LRE_FLAG_STICKY) return match_at(capture, regex, text, index, length, wide, opaque);
  const uint8_t *table = regex + RE_HEADER_LEN + get_u32(regex + RE_HEADER_BYTECODE_LEN) - TABLE_SIZE;
  for (int before = index ? class_of(unit_at(text, index - 1, wide)) : AFTER_OTHER; index < length; index++) {
    uint32_t c = unit_at(text, index, wide);
    if (c >= TABLE_SIZE || table[c] & before) {
      int result = match_at(capture, regex, text, index, length, wide, opaque);
      if (result) return result;
    }
    before = class_of(c);
  }
  return match_at(capture, regex, text, length, length, wide, opaque);
}
