/** Topics and groups: listings with many holders. Uses names and services. */
@NullMarked
package dev.orrery.internal.group;

import org.jspecify.annotations.NullMarked;
