/** Finds the differences between one version of a table and the next. */
@NullMarked
package io.catchment.state.compare;

import org.jspecify.annotations.NullMarked;
