/** Running totals of what each source has sent. */
@NullMarked
package io.catchment.state.sources;

import org.jspecify.annotations.NullMarked;
