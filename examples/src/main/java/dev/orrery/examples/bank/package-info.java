/**
 * A bank that loses no money through any failure: accounts and transfers are durable entities, an
 * auditor singleton follows the journal, and every node serves the HTTP API.
 */
@NullMarked
package dev.orrery.examples.bank;

import org.jspecify.annotations.NullMarked;
