/** Column types, and the text and order of their values. */
@NullMarked
package io.catchment.schemas.types;

import org.jspecify.annotations.NullMarked;
