/** Joins kept up to date by signed counts. */
@NullMarked
package io.catchment.state.join;

import org.jspecify.annotations.NullMarked;
