package dev.orrery.interop

sealed interface Weather {
  data object Fine : Weather

  sealed class Wet : Weather {
    data class Rain(val millimetres: Int) : Wet()
  }
}

data class Storm(val name: String) : Weather
