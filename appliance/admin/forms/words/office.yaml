# The words for the office's settings, written as in agent.yaml.

Settings:
  timezone: [Time zone, "Opening hours, bookings and the times on these pages are in it.", {among: zones}]
  country: [Country, Decides how phone numbers are read., {among: countries}]
  emergency_number: [Emergency number, What a caller in danger is told to dial., {default: "Your country's"}]
  max_calls: [Calls at once, "Up to 30. Left empty, it follows this box's processor."]
  profile: [Hardware profile, Decides which language model runs on the box when you name none., {choices: {auto: To suit this box, small: No language model, standard: The default one, gpu: A larger one on the GPU}}]
  when_full: [When all lines are busy, "If you refuse the call, your provider can try elsewhere.", {choices: {message: Say so, reject: Refuse the call}}]
  fallback: [Fallback number, Gets the call when the receptionist cannot take it.]
  block: [Blocked callers, "One to a line: a number, the start of one as in +1312555*, or withheld."]
  keep_recordings_days: [Days to keep recordings, Older ones are deleted.]
  keep_calls_days: [Days to keep calls, "Older ones are deleted, with their messages and with bookings long past.", {default: For ever}]
  sip: [Phone lines, How calls reach the box.]
  dial: [Numbers that it may dial, Besides your staff and the numbers in your own tools.]
  notify: [Who gets messages, Every message is in the inbox too.]
  alerts: [Alerts, Who is told when the box is in trouble.]
  mail: [Mail server, Needed to send messages by e-mail.]
  calendars: [Calendars, "Where bookings are kept, and what can be booked.", {look: folded, add: Add a calendar, each: Calendar}]
  widget: [Website widget, Lets visitors of your website talk to the receptionist.]
  http: [Web services, What tools and webhooks may reach.]
  admin: [This web page, Where and how the box serves it. A slip here can lock you out.]
  engines: [Engines, "The models that hear, speak and decide."]

Sip:
  trunks: [Your lines, Your provider or your phone system gives you the details of each SIP trunk., {look: folded, add: Add a phone line, each: Line}]
  more:
    listen: [Address to listen on, "The box's address and port for SIP."]
    rtp_ports: [Ports for sound, A range of UDP ports. Allow four for each call.]
    public_address: [Public address, "Your office's fixed IPv4 address, if the router forwards ports to the box."]
    stun: [STUN server, "Asked for your public address, if that changes."]
    tls_port: [Port for TLS, Used only with a certificate.]
    cert_file: [Certificate file, Needed only for a TLS line that does not sign in.]
    key_file: [Key file, "The certificate's key, with no passphrase."]

Trunk:
  server: [Server, Such as sip.example.com.]
  username: [User name, Often your phone number.]
  password: [Password, From your provider.]
  agent: [Who answers, Needed if you have several agents., {among: agents, default: The only agent}]
  more:
    numbers: [Numbers with their own agent, If this line carries several numbers., {add: Add a number, key: Number dialled, each: Agent, among: agents}]
    register: [Sign in to the server, Turn it off for a line that knows the box by its address.]
    caller_id: [Number that is shown, On calls that the box makes.]
    pass_caller_id: ["Show the caller's number on transfers", If your provider allows it.]
    transport: [Transport, Your provider says which., {choices: {udp: UDP, tcp: TCP, tls: TLS}}]
    srtp: [Encrypted sound, "Without TLS, its keys travel in clear.", {default: "Required with TLS, or else off"}]
    auth_id: [Sign-in name, If it differs from the user name.]
    domain: [Domain, "What follows the @ in addresses, if that is not the server."]
    proxy: [Outbound proxy, Only if your provider names one.]
    realm: [Realm, Only if calls are challenged in another realm than signing in is.]
    ca_file: [Certificates to trust, "A PEM file for TLS, in place of the usual authorities."]
    refer: [Handing calls over, How the line takes a transfer., {choices: {auto: Find out, sip: To a sip address, tel: To a tel address, never: It cannot}}]
    codecs: [Codecs, "One to a line, the best first."]
    accept_from: [Also accept calls from, "Addresses or networks of your provider, one to a line."]

Dial:
  allow: [Allowed numbers, "One to a line: a number, the start of one as in +1312*, or 2xx for extensions."]
  per_hour: [Calls in an hour, The most that the box makes of its own.]
  at_once: [Calls at once, The most that the box makes of its own.]

Notify:
  email: [E-mail addresses, One to a line. They get the messages that are for nobody in particular.]
  language: [Language of the e-mails, For the labels around a message., {among: languages}]
  more:
    webhooks: [Webhooks, Pass messages on to another service., {look: folded, add: Add a webhook, each: Webhook}]

Webhook:
  url: [Address, Messages are sent here., {look: wide}]
  gets: [Which messages, Besides those that name it., {choices: {office: Those for the office, urgent: Urgent ones, all: All, named: No others}}]
  secret: [Signing secrets, "They let the service trust what it gets. Each is 24 to 64 random bytes in base64, after whsec_.", {add: Add a secret, each: Secret}]
  more:
    body: [Body, "For a service that wants its own shape, with lines such as text: \"{{message.text}}\".", {look: code}]

Alerts:
  enabled: [Send alerts, "When a phone line or an engine is down, mail is stuck or the disk is filling, and when that is over."]
  email: [E-mail addresses, One to a line., {default: Those who get messages}]
  heartbeat: [Heartbeat address, "From a service such as healthchecks.io, which tells you when the box stops calling it."]
  more:
    box: [Name of this box, Shown in each alert., {default: Its host name}]
    after: [Seconds to wait, A shorter trouble is no alert.]
    webhooks: [Webhooks, Pass alerts on to another service., {look: folded, add: Add a webhook, each: Webhook}]

AlertHook:
  url: [Address, Alerts are sent here., {look: wide}]
  secret: [Signing secrets, "They let the service trust what it gets. Each is 24 to 64 random bytes in base64, after whsec_.", {add: Add a secret, each: Secret}]
  more:
    body: [Body, "For a service that wants its own shape, with lines such as text: \"{{alert.brief}}\".", {look: code}]

Mail:
  server: [Server, Such as smtp.example.com.]
  username: [User name, Often your e-mail address.]
  password: [Password, Many providers want an app password here.]
  from: [Sender, The address that messages come from., {default: The user name}]
  more:
    security: [Encryption, "None is for a relay of your own, with no password.", {default: "STARTTLS, or TLS on port 465", choices: {starttls: STARTTLS, tls: TLS}}]
    port: [Port, Your provider says which., {default: "587, or 465 with TLS"}]
    ca_file: [Certificates to trust, "A PEM file, in place of the usual authorities."]

CalendarRules:
  duration: [Length of a booking, "Such as 30 minutes, unless the service has its own."]
  notice: [Least notice, "From now to the earliest booking, such as 2 hours.", {default: None}]
  horizon: [Furthest ahead, Such as 6 months., {default: 1 year}]
  services: [Services, "What callers can book. Put each in an example of the agent's booking tool too, so that callers can ask for it by name.", {look: folded, add: Add a service, each: Service}]
  staff: [Who can be booked, Each has a diary of their own., {look: folded, add: Add a person, each: Person}]

Rules:
  more:
    duration: [Length of a booking, Such as 30 minutes., {default: "The calendar's"}]
    notice: [Least notice, From now to the earliest booking., {default: "The calendar's"}]
    horizon: [Furthest ahead, Such as 6 months., {default: "The calendar's"}]
    every: [A booking can start every, Such as 15 minutes. Counted from opening time.]
    buffer: [Gap between bookings, Such as 10 minutes.]
    concurrent: [Bookings at the same time, "For each person, if you list any."]
    timezone: [Time zone, Of its hours and of the times that callers hear., {among: zones, default: "The office's"}]
    hours: [Hours for bookings, "With no day ticked, the usual hours are used."]
    services: [Services, "In place of the calendar's.", {look: folded, add: Add a service, each: Service}]
    staff: [Who can be booked, "In place of the calendar's.", {look: folded, add: Add a person, each: Person}]

Service:
  duration: [Length, Such as 45 minutes., {default: "The calendar's"}]
  aliases: [Also called, One to a line.]
  staff: [Who does it, "Their names, one to a line.", {default: Everyone}]

Member:
  aliases: [Also called, One to a line.]
  hours: [Their hours, "With no day ticked, the calendar's hours are used."]

Sourced:
  more:
    google: [Google Calendar, "Keep the bookings there, and not on the box."]
    caldav: [CalDAV calendar, "Keep the bookings in Nextcloud, Fastmail, iCloud or the like."]
    calcom: [Cal.com, "Keep the bookings there, and not on the box."]

CalDav:
  url: [Address, Of the server or of the calendar., {look: wide}]
  username: [User name, Of your account there.]
  password: [Password, Many providers want an app password here.]
  calendar: [Calendar's name, Needed if the account has several.]

CalCom:
  api_key: [API key, From the settings of your Cal.com account.]
  event_type: [Event type, "Its number, which is in the address of its page."]
  email: [E-mail for bookings, "An address of yours, which stands for each caller."]
  more:
    url: [Address of the API, Only for a Cal.com of your own.]

Google:
  calendar: [Calendar ID, "It is in the calendar's settings at Google."]
  key_file: [Key file, "Of a service account, with which the calendar is shared."]
  more:
    client_id: [Client ID, To sign in with OAuth in place of a key file.]
    client_secret: [Client secret, Goes with the client ID.]
    refresh_token: [Refresh token, Goes with the client ID.]
    url: [Address of the API, Seldom changed.]
    token_url: [Address for tokens, Seldom changed.]

Widget:
  enabled: [Visitors can use the widget, It never takes your last free line.]
  origins: [Your websites, "One to a line, such as https://www.example.com."]
  agent: [Who answers, Needed if you have several agents., {among: agents, default: The usual agent}]
  name: [Name, What visitors see at the top.]
  avatar: [Picture, The address of one on your website.]
  rate: [Conversations in an hour, The most in all. One visitor may have a third.]

HttpSettings:
  allow: [Private hosts that may be reached, "One to a line, such as 192.168.1.20 or crm.lan:8080. Public ones need no entry."]

Admin:
  listen: [Address to listen on, "Write 0.0.0.0:8080 to let your office's network reach this page."]
  name: [Name on your network, The box is found as this name with .local after it.]
  hosts: [Other names of this box, "One to a line, such as phone.example.com."]
  certificate: [Your own certificate, "A PEM file, to use in place of the box's."]
  key: [Its key, "A PEM file with that certificate's private key."]

Engines:
  stt: [Hearing, "If one fails, the next is tried.", {each: Model, among: hearing_models}]
  tts: [Speaking, "If one fails, the next is tried.", {each: Voice, among: voices}]
  llm: [Language model, "If one fails, the next is tried. Write none to do without.", {each: Model, among: language_models}]
  device: [Run models on, A graphics card is quicker., {choices: {auto: Whichever is best, cpu: The processor, cuda: An NVIDIA card}}]

Server:
  url: [Address, "Of a server that speaks OpenAI's API.", {look: wide}]
  model: [Model, "The server's name for it."]
  api_key: [API key, If the server wants one.]
  voice: [Voice, "For speaking: the server's name for it."]
  timeout: [Seconds to wait, Before the next engine is tried.]
