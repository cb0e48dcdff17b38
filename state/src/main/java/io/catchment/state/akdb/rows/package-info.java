/** Turns the rows of holders and of people's decisions into the deltas that the AKDB takes. */
@NullMarked
package io.catchment.state.akdb.rows;

import org.jspecify.annotations.NullMarked;
