// Include this first in a file that every program links, and that mostly waits for the system or
// words errors. It is [[gnu::cold]] for the whole file, the standard library's code in it too.
#pragma once

// Not in a unity build or the two-file form, where it would reach the codec. A frame pointer makes
// the unwind tables shorter.
#if defined(__GNUC__) && !defined(__clang__) && defined(__OPTIMIZE__) && __INCLUDE_LEVEL__ == 1
#pragma GCC optimize("Os", "no-omit-frame-pointer", "no-shrink-wrap")
#endif
