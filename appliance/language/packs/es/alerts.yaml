# en/alerts.yaml explains each key.

kinds:
  trunk:
    trouble: La línea telefónica {{subject}} no funciona
    mended: La línea telefónica {{subject}} vuelve a funcionar
    remedy: Las llamadas de esta línea no llegan a recepción. Revise la conexión a internet y su cuenta con el proveedor.
  engine:
    trouble: El motor {{subject}} no funciona
    mended: El motor {{subject}} vuelve a funcionar
    remedy: Si es un servidor, compruebe que está en marcha. Si está en el equipo, ejecute `deskbell setup` y reinícielo.
  calls:
    trouble: No se pueden atender llamadas
    mended: Se pueden atender llamadas de nuevo
    remedy: Reinicie el equipo.
  office:
    trouble: Los archivos de la oficina tienen un error
    mended: Los archivos de la oficina vuelven a estar en uso
    remedy: Mientras tanto se usa la última versión correcta. Corrija el error en la página web o en el archivo.
  clock:
    trouble: El reloj del equipo está mal
    mended: El reloj del equipo vuelve a estar bien
    remedy: Mientras tanto se ofrece dejar un mensaje en lugar de una cita, y nunca se dice que la oficina está cerrada.
  disk:
    trouble: El disco se está llenando o no admite escritura
    mended: El disco tiene espacio y admite escritura
    remedy: >-
      Un disco lleno no guarda mensajes ni citas. Libere espacio o reduzca keep_recordings_days.
      Si el disco ha pasado a solo lectura, reinicie el equipo, y cambie el disco si se repite.
  records:
    trouble: No se puede leer el registro de llamadas
    mended: El registro de llamadas se puede leer de nuevo
    remedy: Revise el disco y el propietario del archivo. Si el archivo está dañado, restaure una copia de seguridad.
  outbox:
    trouble: La bandeja de salida está atascada ({{subject}})
    mended: Ya no queda nada atascado en la bandeja de salida ({{subject}})
    remedy: Los mensajes se siguen guardando, así que léalos en la bandeja de entrada. Se enviarán al corregir la causa.
  given_up:
    trouble: La bandeja de salida ha abandonado una tarea ({{subject}})
    mended: Las tareas abandonadas se han reintentado o borrado ({{subject}})
    remedy: La bandeja de entrada muestra lo que se abandonó. Corrija la causa y reinténtelo allí.

removed: "{{subject}}, que no funcionaba, ya no está en la configuración de la oficina"

subject: "[{{alert.box}}] {{alert.summary}}"

body: |
  {{ alert.summary }}.

  {% if alert.state == "trouble" %}Causa: {{ alert.detail }}

  {{ alert.remedy }}
  En el equipo, `deskbell doctor` da más detalles. Le avisaremos cuando se resuelva.
  {% else %}No tiene que hacer nada. La causa fue: {{ alert.detail }}
  {% endif %}
  --
  {% if alert.since %}Inicio: {{ alert.since[:16] | replace("T", " ") }}
  {% endif %}{% if alert.until %}Fin: {{ alert.until[:16] | replace("T", " ") }}
  {% endif %}Equipo: {{ alert.box }}

brief: >-
  [{{ alert.box }}] {{ alert.summary }}
  {%- if alert.state == "trouble" %}: {{ alert.detail }}
  {%- elif alert.since and alert.until %} (problema de {{ alert.since[:16] | replace("T", " ") }} a {{ alert.until[:16] | replace("T", " ") }}){% endif %}
