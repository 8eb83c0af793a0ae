/* An exception that nothing catches must reach std::terminate with no destructor run, as in the plain build. */
#include <cxxabi.h>
#include <typeinfo>
#include <unwind.h>

#include "spar/abi-cxx.h"

/* The unwinder asks the type of each `catch` whether it matches, before it unwinds anything. */
struct spar_filter : std::type_info {
    bool is_sure;

    explicit spar_filter(bool passes_all) : std::type_info("*spar"), is_sure(passes_all) {}

    bool __do_catch(const std::type_info *thrown, void **, unsigned) const override {
        return *thrown == typeid(abi::__forced_unwind) || !spar_item_ends_process(is_sure);
    }
};

/* See plugin/effects/reporting-main.h. */
extern "C" __attribute__((weak)) int spar_reporting_main();

/* A function's table starts with two encodings: of the base of its landing pads, and of the types that it catches. */
static _Unwind_Reason_Code look_at_frame(_Unwind_Context *frame, void *found) {
    const unsigned char OMITTED = 0xff;
    const unsigned char *table = static_cast<const unsigned char *>(_Unwind_GetLanguageSpecificData(frame));
    if (!table || (table[0] == OMITTED && table[1] == OMITTED))
        return _URC_NO_REASON;
    bool only_reports = _Unwind_GetRegionStart(frame) == reinterpret_cast<_Unwind_Ptr>(spar_reporting_main);
    *static_cast<spar_handlers *>(found) = only_reports ? SPAR_REPORTING_HANDLER : SPAR_HANDLER;
    return _URC_NORMAL_STOP;
}

extern "C" {
__attribute__((init_priority(101))) spar_filter spar_passes_all(true);
__attribute__((init_priority(101))) spar_filter spar_passes_if_unhandled(false);
}

int spar_has_handler() {
    spar_handlers found = SPAR_NO_HANDLER;
    _Unwind_Backtrace(look_at_frame, &found);
    return found;
}
