/** Orrery in a Spring Boot application. */
@NullMarked
package dev.orrery.spring;

import org.jspecify.annotations.NullMarked;
