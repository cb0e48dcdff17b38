/** A store that keeps its contents on the heap while they fit, and only a journal on disk. */
@NullMarked
package io.catchment.state.resident;

import org.jspecify.annotations.NullMarked;
