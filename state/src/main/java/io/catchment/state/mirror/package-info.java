/** The last version of each row, which turns what sources send into exact signed rows. */
@NullMarked
package io.catchment.state.mirror;

import org.jspecify.annotations.NullMarked;
