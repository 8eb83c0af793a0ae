#include "platform/print.h"

#include "platform/file.h"
#include "platform/machine.h"

void spar_platform_print(FILE *out, bool ignores_file) {
    static const char *const types[] = {[DEVICE_IS_CPU] = "cpu", [DEVICE_IS_GPU] = "gpu", [DEVICE_IS_OTHER] = "other"};
    const struct platform *file = ignores_file ? NULL : platform_file(NULL);
    for (enum name name = 0; name < USERS_NAME; name++) {
        struct key key = key_of_name(name);
        const struct fact *fact = file ? machine_fact(&key) : detected_fact(name);
        if (fact->value.form)
            write_fact(out, &key, &fact->value);
        else
            fprintf(out, "# %s is not known\n", key.spelling);
    }
    for (int i = USERS_NAME; file && i < USERS_NAME + file->users_names; i++)
        write_fact(out, &file->facts[i].key, &file->facts[i].value);
    const struct spar_device_list *list = opencl_devices();
    fprintf(out, "\n# OpenCL devices:%s\n", list->count ? "" : " none");
    for (const struct spar_listed_device *device = list->devices; device < list->devices + list->count; device++)
        fprintf(out, "#   %s (%s; driver %s)\n", device->name, types[device->type], device->driver);
}
