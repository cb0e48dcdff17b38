/** Buffers that net an epoch's changes, so that state is touched once for each key. */
@NullMarked
package io.catchment.state.batch;

import org.jspecify.annotations.NullMarked;
