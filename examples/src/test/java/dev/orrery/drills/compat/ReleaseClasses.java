package dev.orrery.drills.compat;

import dev.orrery.drills.LastRelease;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.Enumeration;

/**
 * The last release's classes and resources in this JVM, for asking it what it has. Other projects'
 * classes are shared, so a picocli model or a Vert.x router that it makes can be read directly.
 */
final class ReleaseClasses extends URLClassLoader {
  ReleaseClasses() throws IOException {
    super(new URL[0], ReleaseClasses.class.getClassLoader());
    for (Path jar : LastRelease.libraries()) {
      addURL(jar.toUri().toURL());
    }
  }

  @Override
  protected synchronized Class<?> loadClass(String name, boolean resolve)
      throws ClassNotFoundException {
    if (!name.startsWith("dev.orrery.")) {
      return super.loadClass(name, resolve);
    }
    Class<?> loaded = findLoadedClass(name);
    return loaded != null ? loaded : findClass(name);
  }

  @Override
  public URL getResource(String name) {
    return findResource(name);
  }

  @Override
  public Enumeration<URL> getResources(String name) throws IOException {
    return findResources(name);
  }
}
