# The office: where it is, and its phone line. What the receptionist says is in agents/.
# After a change, `deskbell check` finds mistakes and `deskbell chat` lets you try it.

timezone: America/New_York
# Decides how phone numbers are read, and which emergency number callers are told to dial.
country: US

sip:
  listen: 0.0.0.0:5060
  # Your provider, or your PBX, gives you these. Remove the # marks and fill them in.
  #trunks:
  #  main:
  #    server: sip.example.com
  #    username: "+12025550100"
  #    password: "{{secrets.trunk_password}}"  # kept in secrets.yaml
  #    agent: reception

# The web page, at https://deskbell.local:8080. With 127.0.0.1:8080, only the box itself can open it.
admin:
  listen: 0.0.0.0:8080

# Calls at once, which otherwise follows the box's processor. Further callers hear that the lines are busy.
#max_calls: 8
