#include "quickjs.h"

// An AddSite gets a start, an end and a replacement for each edit. It returns false if it has thrown.
typedef bool AddSite(int count, JSValueConst *edits);

// replace_each calls replacement with each match and its groups, and adds a site for each that it changes.
// It returns false if something has thrown.
bool replace_each(JSContext *ctx, JSValueConst text, JSValueConst regex, JSValueConst replacement, AddSite *add_site);
