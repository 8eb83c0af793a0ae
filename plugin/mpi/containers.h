/* How the classes of libstdc++ travel.  Their pointers get lengths from their layouts. */
#ifndef SPAR_MPI_CONTAINERS_H
#define SPAR_MPI_CONTAINERS_H

/* Whether a class that is not plain cannot travel, whatever its members are. */
bool is_bound_class(tree type);

/* For such a class: the format of a message with its fix, and the name that goes into it. */
const char *why_bound(tree type);
const char *shown_class_name(tree type);

/* The type of the elements, if the class is a container whose members say nothing of use; otherwise null. */
tree element_of_container(tree type);

/* Adds the spar_slots of such a container. */
void add_container_slots(tree type, vec<tree> *slots);

#endif
