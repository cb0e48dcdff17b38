/** How each type of input is reached, as a pipeline file says it. Nothing here connects. */
@NullMarked
package io.catchment.schemas.pipeline.connector;

import org.jspecify.annotations.NullMarked;
