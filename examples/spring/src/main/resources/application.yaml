spring.datasource.url: jdbc:sqlite:wallets.db
orrery.spring.data-source-arbiter: true
management.endpoint.health.probes.enabled: true
management.endpoint.health.show-details: always
management.endpoints.web.exposure.include: health,prometheus
wallet.limit: 1000
