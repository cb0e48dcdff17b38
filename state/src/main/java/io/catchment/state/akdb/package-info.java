/** The Access Keys Database: who holds which value of each entity, and who has been told of it. */
@NullMarked
package io.catchment.state.akdb;

import org.jspecify.annotations.NullMarked;
