# As shipped, alerts show at http://localhost:9093 and go to no one. To be told, fill in a receiver below and name it
# in a route. docs/alerting.md has the steps.

route:
  receiver: no-one
  group_by: [alertname]
  routes:
    # One message when an incident opens, and one when it resolves.
    - matchers: ['alertname="FacetwatchIncident"']
      receiver: no-one
      group_by: [incident]
      group_wait: 5s
      group_interval: 30s
      repeat_interval: 4d # No incident lasts this long.
      routes:
        # Examples, for a product called Acme Phone. The first route that matches wins, unless it says to continue.
        - matchers: ['product="Acme Phone"']
          receiver: webhook
          continue: true
        - matchers: ['product="Acme Phone"', 'feature=~"battery|charging"']
          receiver: email
        - matchers: ['product="Acme Phone"']
          receiver: slack

receivers:
  - name: no-one

  - name: slack
    slack_configs:
      - api_url_file: /etc/alertmanager/secrets/slack-url
        send_resolved: true
        title: '{{ template "facetwatch.title" . }}'
        title_link: '{{ template "facetwatch.link" . }}'
        text: '{{ template "facetwatch.text" . }}'
        fallback: '{{ template "facetwatch.title" . }}'
        mrkdwn_in: [pretext] # The text is shown as it is.

  - name: email
    email_configs:
      - to: power-team@example.com
        from: facetwatch@example.com
        smarthost: smtp.example.com:587
        auth_username: facetwatch
        auth_password_file: /etc/alertmanager/secrets/smtp-password
        send_resolved: true
        headers:
          Subject: '{{ template "facetwatch.title" . }}'
        html: ""
        text: |
          {{ template "facetwatch.text" . }}

          {{ template "facetwatch.link" . }}

  - name: webhook
    webhook_configs:
      - url: https://hooks.example.com/facetwatch
        send_resolved: true

# When a server or a service is down, the alerts that follow from it add nothing.
inhibit_rules:
  - source_matchers: ['alertname=~"FacetwatchServiceDown|FacetwatchServerDown"']
    target_matchers: ['alertname=~"FacetwatchNoInput|FacetwatchLagging|FacetwatchModelStale"']

templates: [messages.tmpl]
