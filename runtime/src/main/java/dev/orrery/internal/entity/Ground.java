package dev.orrery.internal.entity;

import dev.orrery.internal.dispatch.Runner;
import dev.orrery.internal.message.Post;
import dev.orrery.internal.name.Listings;
import dev.orrery.internal.name.Names;
import dev.orrery.internal.registry.Registry;
import dev.orrery.internal.service.Services;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * The parts of a node that its shards stand on.
 *
 * @param starting how many instances are about to start, with their messages in no mailbox
 */
public record Ground(
    Post post,
    Registry registry,
    Listings listings,
    Names names,
    Services services,
    Runner workers,
    AtomicInteger starting) {}
