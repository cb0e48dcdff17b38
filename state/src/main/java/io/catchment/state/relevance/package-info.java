/** The counts from which each source's level is read. */
@NullMarked
package io.catchment.state.relevance;

import org.jspecify.annotations.NullMarked;
