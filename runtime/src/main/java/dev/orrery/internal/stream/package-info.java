/** What reading a publisher takes, for a link and for a service alike. Uses dispatch. */
@NullMarked
package dev.orrery.internal.stream;

import org.jspecify.annotations.NullMarked;
