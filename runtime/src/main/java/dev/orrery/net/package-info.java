/** Gates, which turn TCP and WebSocket connections into services; see docs/gates.md. */
@NullMarked
package dev.orrery.net;

import org.jspecify.annotations.NullMarked;
