/** GROUP BY: aggregates that follow inserts and deletes without a pass over their group. */
@NullMarked
package io.catchment.state.reduce;

import org.jspecify.annotations.NullMarked;
