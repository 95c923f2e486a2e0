# How the owner is told of a trouble. Under `kinds`, {{subject}} is the trunk, the engine or the part of the outbox.

kinds:
  trunk:
    trouble: The phone line {{subject}} is down
    mended: The phone line {{subject}} is back
    remedy: Calls on this line do not reach the receptionist. Check the internet connection and your account with the phone provider.
  engine:
    trouble: The engine {{subject}} is down
    mended: The engine {{subject}} is back
    remedy: If it is a server, check that it is running. If it is on the box, run `deskbell setup` and restart the box.
  calls:
    trouble: Calls cannot be answered
    mended: Calls can be answered again
    remedy: Restart the box.
  office:
    trouble: The office's files have a mistake
    mended: The office's files are in use again
    remedy: Callers get the last good version meanwhile. Put the mistake right, on the web page or in the file.
  clock:
    trouble: The box's clock is wrong
    mended: The box's clock is right again
    remedy: Callers are offered a message in place of a booking meanwhile, and are never told that the office is closed.
  disk:
    trouble: The disk is filling up, or cannot be written to
    mended: The disk has room, and can be written to
    remedy: >-
      A full disk keeps no messages or bookings. Free some space, or lower keep_recordings_days.
      If the disk has turned read-only, restart the box, and replace the disk if it happens again.
  records:
    trouble: The call records cannot be read
    mended: The call records can be read again
    remedy: Check the disk and the file's owner. If the file is damaged, restore a backup.
  outbox:
    trouble: The outbox is stuck ({{subject}})
    mended: Nothing is stuck in the outbox any more ({{subject}})
    remedy: Messages are still kept, so read them in the inbox. They are sent once the cause is put right.
  given_up:
    trouble: The outbox has given up on a job ({{subject}})
    mended: The jobs that were given up have been retried or deleted ({{subject}})
    remedy: The inbox lists what was given up. Put the cause right, and retry it there.

# In place of `mended`, for a trunk or an engine that was taken out while it was down.
removed: "{{subject}}, which was down, is no longer in the office's settings"

# These see `alert` as a webhook does.
subject: "[{{alert.box}}] {{alert.summary}}"

body: |
  {{ alert.summary }}.

  {% if alert.state == "trouble" %}Cause: {{ alert.detail }}

  {{ alert.remedy }}
  On the box, `deskbell doctor` says more. You will be told when this is over.
  {% else %}There is nothing to do. The cause was: {{ alert.detail }}
  {% endif %}
  --
  {% if alert.since %}Began: {{ alert.since[:16] | replace("T", " ") }}
  {% endif %}{% if alert.until %}Ended: {{ alert.until[:16] | replace("T", " ") }}
  {% endif %}Box: {{ alert.box }}

brief: >-
  [{{ alert.box }}] {{ alert.summary }}
  {%- if alert.state == "trouble" %}: {{ alert.detail }}
  {%- elif alert.since and alert.until %} (trouble from {{ alert.since[:16] | replace("T", " ") }} to {{ alert.until[:16] | replace("T", " ") }}){% endif %}
