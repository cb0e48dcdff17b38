/** Keyed storage as the algorithms see it, so that they run the same on RocksDB and in a test. */
@NullMarked
package io.catchment.state.store;

import org.jspecify.annotations.NullMarked;
