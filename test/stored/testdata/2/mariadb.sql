/*M!999999\- enable the sandbox mode */ 
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `wp_webhook_attempts` (
  `queue_id` bigint(20) NOT NULL DEFAULT 0,
  `holder` bigint(20) NOT NULL DEFAULT 0,
  `nonce` bigint(20) NOT NULL DEFAULT 0,
  `number` int(11) NOT NULL,
  `kind` varchar(32) DEFAULT NULL,
  `counted` tinyint(4) NOT NULL DEFAULT 0,
  `started_ms` bigint(20) NOT NULL DEFAULT 0,
  `duration_ms` bigint(20) NOT NULL DEFAULT 0,
  `status_code` int(11) DEFAULT NULL,
  `error` text CHARACTER SET utf8mb4 COLLATE utf8mb4_bin DEFAULT NULL,
  `response` text CHARACTER SET utf8mb4 COLLATE utf8mb4_bin DEFAULT NULL,
  `url` text CHARACTER SET utf8mb4 COLLATE utf8mb4_bin DEFAULT NULL,
  `exchange` mediumtext CHARACTER SET utf8mb4 COLLATE utf8mb4_bin DEFAULT NULL,
  PRIMARY KEY (`queue_id`,`holder`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT INTO `wp_webhook_attempts` VALUES (1,3175441098307888,3415883689829302,1,'regular',1,1798615664832,10,200,NULL,NULL,'http://127.0.0.1:20307',NULL);
INSERT INTO `wp_webhook_attempts` VALUES (2,2086221029788664,3501947922061200,1,'regular',1,1798615665253,2,410,NULL,NULL,NULL,'sealed:1:vdWVDj2hTFylTdumsn0qKDWIfjzBSbGCYqG8ya9UfN4QGFt7lQcrMTY6PclPF3EiLL7EFmMjB6NF1P6fL9IPDLKfqu2dOrSYqrtx6xBF6NkTMYITBqOROG88LrWFhJamW2DSBlyv+cOEabWIPSygdnt79XN7wIRsRrOOoE1fzv6ZgNKnBfTiLuY89K6QMq+QUs5YRM5QYLtT7Se/R9XtOOy0Ha7j2WL0JgFf2gpLttdrgQP1I07Hwcpjorj85B2Gaq2E/mv1S5Zxd1W2sTL028JhDLGSevXKDD72Adkl8IOqX9QMF7Mg5kxZGZ3qMMSWKPyLQV7eOXBUblbafvW0BYWOVkJy3otyzbtomR2F445wPeDDRK1YY7qv1qt84qpTQxzwk8spfIrdYmyUys9mu8FUjWSOJ6LW2zbdNZroKGM3a5tqcMJUngRElFhoSYrATolVw/0EoywrHhgl1pDkR2yhchv8KKH6ti4XQx7jSIw7srpHGi7bPRTswfxsTUIK6Z9gIQxee5YhmKDfTELUkAgwR/8wt0c1OU0YG7icnS8Y');
INSERT INTO `wp_webhook_attempts` VALUES (4,1722226956295438,1197507112974567,1,'regular',1,1798615665626,14,500,NULL,NULL,NULL,'sealed:1:RM3k2lqgkJJIxZ8OG7CKuUg1IyAO+JQxmeBaGr5zt95eixQSslZNaYW6P97wnZi5AkQ7aFKmRH9rcovYYdqY0U41mCyOZPsqxm9La5NzZFnXPoEiCkcZk893/pXOX8OrhsNAhuRkXkqFeA8eL8ZQzHwNYuvNiTP7Q2HhGSyVZ3bijRq2VjADBsSwondUwec8XPayr14JGjEEOImixWGMEfZzBa4OlnPZf7QTQFh6D9tTTiy4ET0/7I4UMyIqcUJ1pV8WkzGeKhIYWMIBjOP2OKzCbv0s8A6nGVDJ1wF72mz+CQUyJvZezi+0n/PgmTXwLG0iZMzdJN+1y2q6uYzzmPsVR4WPBWXKkaOdDXcuFgeFyFyLixl6zujb77xa3UFTNpLDlGMloyJ+B14yu1JgNVDRvuO8P1uu81+gi7u+YjBgZHdDoaqM0oTHthtVirgtQeU5s2AYvDvQghSm9PWak4nvoyicqGm2Tteanu/foCFuqloj8oz9E4uUtSsKzSdrEqiwjI2MTdi49LECd2jd7TtzA/h+ZngjCXO11IU6jxWdcGNLftr0VV+KJ4mF4J2f6Ddf4B3bDykocy7YDojXSrTuD8TT8JG3RAes/TpOtwuQAdfDd3jmJIF03GGUUPVazA==');
INSERT INTO `wp_webhook_attempts` VALUES (6,545343901600219,1755053553714021,1,'regular',1,1798615667697,16,200,NULL,'{\"ok\": true}',NULL,'sealed:1:2qXI2lupFpI65t8bIUil8JBCS6GnTtCBh1itBrAw4A7PLCkrgLaVFreEVt4FKZUaHR/EK4Rl0BKB0126TrOqkgaHlOQh1fBJkk40co6mi5Flvh1hWLNHZYROZRyEj/jWvJRkvJ+n88p63Y1kZ0NxotJc5XT0kJsPqNA6zGTgPla9wgynZg5GthEHhUOemMS8AXTbIqSkWLCIWxnIF/2KO66GRLKGe4PMzFr1vpk/JgUDYFvOMiqLPLnC3z/OOaq7Hw5TI2KAzU1puPOZIVarwOfJjK24HRP7pzk7QZa5fpvY4wSN1hGdIcfQAX2Ur9ThsM9ohXv8stDLag2scMERHDOe7EzkqI/5rv3uqAFePzgNnC3VRywXW8p5kYEU00WtZOKdK2oIoFcrvWWH/rfa6meA8D74vcNqRRiQAWXUUtP86aMxoN/b0ttrRhXUfS5cId2ZAZmoQh+jNHC9rVf1MvoSUySwMmMr5jem+8ZXCd0BwrDHP2qBQayomNp3dV7i5pqxMX/OVkdvyX5u9huT1k/8eNO3aaJEjBFFnZRb6FSleYVNFxNK9aZHJCjzhGC6S/jCtKN6eUK8dNKzTQOo0J72WvA5HIR+jSeLtm2AInl7Q5+RB5918//tZ5Dx6PR9nrUWTzb5kdpGR1KtyZrrI/uCM+HJxEAAtWZcu2qa75R+IO3kSCya1FTX7yH0xFuykmeuoC9UN48YnMCv2Ml7gKqX+ds1sL0rvC3tu1KtHSYDSsRP5CV6eoL+sQcxovPmRBmwmh3JfMVzEER/8icz5SH7w+0NNtbegbjP50rgT6gVnrvvVtHLFUrbtAhgNbNXGIYwFFm8OWva+46xJjdWhfaLIFRYVXeCVYcr7TdP3ZcsOhXMXR54dSzTe1s=');
INSERT INTO `wp_webhook_attempts` VALUES (8,545343901600221,1755053553714021,1,'regular',1,1798615667730,0,422,NULL,'{\"ok\": false}',NULL,'sealed:1:0OEPmc09gc8rY4Ue9PbIATo7mD1ZK1CXISNPO5GUvmKzNLHy1bCRFWO/FMCzNjWvgIZps62hNb9cuZg0qMem2KqjtVI2L8K1BbO7bpsyxbZHQO394aaJG4BXFxjtWuaZxzDLP6u3VzpOw/V71YJz++CGvRUxu1Digi0J5EL7/ND9oeX7dqFuoI7VzDgcZDkuaMweTOOmGvgRanS6W4VVoPx8MgbDPHYyc+/oyb5J0RiQo1mqrQJJI55mhsBRI1b7lVl6ufXWOOnllgi5t5bseq5zeOtNz/0rw05J2jF8itycf+gsEjNRajwm+oJLb0Ty0P79kBJuxest/cjU5WPSH4HUSPW9lIck6P69eQg5Ukst5PMFBZUE5aDMiWS4N0tqJ6wzx/FS+VC82dVzq57iRaR5g2OAYEgjMKDHyUeol5uFE/7W+FbhXXxW02//kTZVOB6qZ6fgrKqhgAkt+IhsIegPIwR+tM8NTQz0VtgBRRmps6QYM9uvf99jvmBI04EEsNG8tbcESQUBY+BYLUbPfzkbJhhamqi4xOJ/oS5zZs80xtyPtPh1YTfnBjMLwBsQJOUzx5F/pV6Y1s9S2g9bzOyN4TLpW+0S4U3uyz4OurmUK+pYyLCs4G2yCGxvE94So8cDSuLpqn5upBcnWQu+oN/vpB2WMEgZPbOLDlLclROedNZ0LY/4+Xml5Xf+0duHQGoJrWYhQInxLJemaAdV+jRdkMPoP5Pq0uzktiA3XY4GOqW+1OYuT2CB8Q9AO1HbuTwDoR8PTeoySIw7OcgteHfaNrlrst9CrPzm/qPc+LhRYoq6vyWC3+qSFFWsz+/A4iDntdwN6TRDO1mwkbs4zqFkeX9rZNtxTIHuwiQiDuSv3zy3F2DgW1qTQxfmyg==');
INSERT INTO `wp_webhook_attempts` VALUES (11,3816475898037058,3944462625118531,1,'regular',1,1798615668331,3,200,NULL,NULL,'http://127.0.0.1:23609',NULL);
INSERT INTO `wp_webhook_attempts` VALUES (12,909943790366235,3909556581817757,1,'regular',1,1798615667337,110,409,NULL,NULL,NULL,'sealed:1:ugx6/FuAvMRf8q/CErjsYD6GydmRkFEpAKPLHXDSwemDcfvYowSj1M0lEBu0oyZ+nfJd6o6bzjwVqw5hmPTpEIBpwpNq21NoeRMaC0YpF1ZckN5uuGF4ChUk6jM6N+gA+Kbnbr6byShJ9DFxToEAjBbIbs1z9G1ECIXVIc7i+yp/eFnBAjIXQVQPtRS55jSD8BtWpNG63CIA+wSdWh0Tpq/mSRt5WK8RMUB50nmJ3ELx6JqZZK7akxugq5kRH/e/152supLRKD9zC4+SC/5xjsS7pRvdqtYiqQidNlXhmkw8dtqRyVm6uZ3oXXJbqMCYajGD/6el+bchZHFCgDB2LbyBq90NCj0YVTYKwmJ48POWuFV1AsTA9hSM5pwXYNLe9FKqkYf8z9i8WviRDzQXBcaKLTNWqxBjB3qRKNYVni5TxuOkn4QWuwEdjDrZyJwpY5leogczPgW/jB0loeup7nKwY8u8KpCH2IDW1eO2xcE2i4fAR1qofhybjiVBPGvXGUMqbna6YPjT3fs4k83lBWqfXhtGE70HuV36drhS1By7ZFQFS3c3qAhOVgvg2aqGT8zkQoK5C44CTwXzrTrXqApx09xS6R3Ylchzf2kxcQ==');
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `wp_webhook_consumers` (
  `id` bigint(20) NOT NULL DEFAULT 0,
  `host` varchar(255) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin DEFAULT NULL,
  `version` varchar(255) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin DEFAULT NULL,
  `concurrency` bigint(20) NOT NULL DEFAULT 0,
  `in_flight` bigint(20) NOT NULL DEFAULT 0,
  `started_ms` bigint(20) NOT NULL DEFAULT 0,
  `live_until` bigint(20) NOT NULL DEFAULT 0,
  `set_aside` mediumtext CHARACTER SET utf8mb4 COLLATE utf8mb4_bin DEFAULT NULL,
  `settings` text CHARACTER SET utf8mb4 COLLATE utf8mb4_bin DEFAULT NULL,
  `moved_ms` bigint(20) NOT NULL DEFAULT 0,
  `early_retry_ms` bigint(20) NOT NULL DEFAULT 0,
  `producer_until` bigint(20) NOT NULL DEFAULT 0,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
/*!40101 SET character_set_client = @saved_cs_client */;
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `wp_webhook_destinations` (
  `id` bigint(20) NOT NULL DEFAULT 0,
  `name` text CHARACTER SET utf8mb4 COLLATE utf8mb4_bin DEFAULT NULL,
  `down_since` bigint(20) NOT NULL DEFAULT 0,
  `failing_since` bigint(20) NOT NULL DEFAULT 0,
  `strikes` text CHARACTER SET utf8mb4 COLLATE utf8mb4_bin DEFAULT NULL,
  `setbacks` bigint(20) NOT NULL DEFAULT 0,
  `last_error` text CHARACTER SET utf8mb4 COLLATE utf8mb4_bin DEFAULT NULL,
  `visit_at` bigint(20) NOT NULL DEFAULT 0,
  `probe_id` bigint(20) NOT NULL DEFAULT 0,
  `streak_since` bigint(20) NOT NULL DEFAULT 0,
  `failed_ms` bigint(20) NOT NULL DEFAULT 0,
  `tenant` varbinary(80) NOT NULL DEFAULT '',
  PRIMARY KEY (`id`),
  KEY `hookqueue_visit` (`visit_at`),
  KEY `hookqueue_destination_tenant` (`tenant`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT INTO `wp_webhook_destinations` VALUES (1,'http://127.0.0.1:18141',0,1798615665681,'null',0,'HTTP 500',0,0,1798615665681,1798615665681,'');
INSERT INTO `wp_webhook_destinations` VALUES (2,'http://127.0.0.1:23313',0,1798615667823,'null',0,'HTTP 422',0,0,1798615667823,1798615667823,'acme');
INSERT INTO `wp_webhook_destinations` VALUES (3,'https://127.0.0.1:23207',0,0,NULL,0,NULL,0,0,0,0,'acme');
INSERT INTO `wp_webhook_destinations` VALUES (4,'http://127.0.0.1:23609',0,0,NULL,0,NULL,0,0,0,0,'acme');
INSERT INTO `wp_webhook_destinations` VALUES (7279621952067203067,'http://127.0.0.1:12630',0,1798615665273,'null',0,'HTTP 410',0,0,1798615665273,1798615665273,'');
INSERT INTO `wp_webhook_destinations` VALUES (7337263377169053865,'http://127.0.0.1:20307',0,0,NULL,0,NULL,0,0,0,0,'');
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `wp_webhook_endpoints` (
  `id` bigint(20) NOT NULL AUTO_INCREMENT,
  `url` text CHARACTER SET utf8mb4 COLLATE utf8mb4_bin NOT NULL,
  `description` text CHARACTER SET utf8mb4 COLLATE utf8mb4_bin NOT NULL,
  `event_types` text CHARACTER SET utf8mb4 COLLATE utf8mb4_bin NOT NULL,
  `filter` text CHARACTER SET utf8mb4 COLLATE utf8mb4_bin NOT NULL,
  `credentials` mediumtext CHARACTER SET utf8mb4 COLLATE utf8mb4_bin NOT NULL,
  `max_concurrency` bigint(20) NOT NULL DEFAULT 0,
  `rate_limit` double NOT NULL DEFAULT 0,
  `next_slot_us` bigint(20) NOT NULL DEFAULT 0,
  `status` varchar(32) NOT NULL,
  `disabled_reason` varchar(32) DEFAULT NULL,
  `resumed_ms` bigint(20) NOT NULL DEFAULT 0,
  `created_ms` bigint(20) NOT NULL DEFAULT 0,
  `name` varbinary(255) DEFAULT NULL,
  `rules` text CHARACTER SET utf8mb4 COLLATE utf8mb4_bin DEFAULT NULL,
  `version` bigint(20) NOT NULL DEFAULT 0,
  `idempotency_key` varbinary(255) DEFAULT NULL,
  `tenant` varbinary(80) NOT NULL DEFAULT '',
  PRIMARY KEY (`id`),
  UNIQUE KEY `hookqueue_endpoint_name` (`name`,`tenant`),
  UNIQUE KEY `hookqueue_endpoint_key` (`idempotency_key`,`tenant`),
  KEY `hookqueue_endpoint_tenant` (`tenant`)
) ENGINE=InnoDB AUTO_INCREMENT=6 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT INTO `wp_webhook_endpoints` VALUES (1,'http://127.0.0.1:18141','CRM','post.*','{\"kind\":\"page\"}','sealed:1:rT+omifQbDZmm80KhfSkcg1qW97dpu1C79JXTo3tl3lENQqKIoG1H3i+nmjglWdrpM1e7pK6B3tDaiP1CGPKfV7Y8qKvHwnK5NpKzEvRgiUmUQuFlCC5d37EZddoIOpaemOaUx6DFSgBCajxeljz2+u313BZouLnE8r4',5,50.5,1798615665637801,'paused',NULL,0,1798615665459,NULL,'{}',0,NULL,'');
INSERT INTO `wp_webhook_endpoints` VALUES (2,'http://127.0.0.1:23313','','order.*','null','sealed:1:v8+rpVYlumk8PZqN5ig/i7b99F+lm0c2p2LAKPyvuXgm+JgBX5UedfRQTYSFaqlLQbr+KeLUjtmgidjg65n+O+aLg34lOJODq4qfvemTPX7qXjaz3QVLU0n+Ggblv9wtrhFklD+VIlVGHoZGrLyVoikA6XPwNxbFs/GvlRfePU2hpNDPTHtLAxtBx5Xjb8mbl3WXUjwi1qoNAzXa42Ln1+PU6NLWNnEvLBXlAV+vOMz1hLMpMwe/dIrgqwMQeuAVw2tLoO48aFSvVBYXjneuVe/pk7uzMCaGspRwXti6gPH9AM6L2xIs16i32Mhx6ZpfFHreSmatVJ9cfAV9yYpvY+T4fa2PWPd+sacp0ke2kdjuQOIPh7qt6S0U8gWIaEVGW50sozD+ONOyawiBQuBQ/4oxDaejf6DcVw7SKkbuFa2E3VM=',0,0,0,'paused',NULL,0,1798615666401,'crm','{\"method\":\"PUT\",\"format\":\"form\",\"success\":{\"ok\":true},\"final_statuses\":[422],\"timeout_seconds\":37.5,\"retry_delays_seconds\":[18000,60]}',0,NULL,'acme');
INSERT INTO `wp_webhook_endpoints` VALUES (3,'https://127.0.0.1:23207','','','null','sealed:1:GrATMLTk+MgdFe7Fhd+WbxSwbMgHjmHNZhnBt5Oi0dYYpXde8Z8R1c+Jis+SY0cpBCAn7e5E+EqQIrmcZCNx6uLQLS2TlfQJaSNHrSmCrj78JMcsmP/61qkGT4FOzlKwlpxCwEq5jDlCY1HvXlYKEcC51h9Gf8uQBRK5rhLXyZtXV+M/A45KY4caOd3c7ELMlJTf+jJuog9KRVOnDNkLFaLaJoQMzRdWetOj8d3rEJFWxjnvdlDPSZCTW0lVnJieQU4RLukk8BkWcTG4q2vrd7iRjnc2xg0sMa+7Wsh7vpBArJPCxT44M6W2sqHB99kDD5mfuWAl7qfHh+l8+frxMScA9GcmyBrxUUmtIW31OTXNLiP9jIEoT0YKoJ6rmNWjLRmibLfnsJYYMzEirUgebu+9dW7FxnKDPvHvsTnHVb8kTqxZctFkY6DR5/1Z+Pclva9M2ekhUj6vtOJerFkVgwhZXk0TqcQSAerN9lBbEN2WSbsfm2V4J/hbu2C9UKYyBZG8sqmn9CGDwSJMxSR+KWf5D5nbKVnnJVofmw0RcV7actuoX9O38yCLjSYFpE3PpS0EoQ4i0YKREOigxnXFlJq08Z/7QiF7mUCGkUu8aDmWgP3xCt7ajQkm5H9u94H6QHzwPx3BnfVrSVN02tQR37q3dsxAcLTECr9HbUWWddoTmltcKtgeOfaiF3pf7QIwwN4PJyd3xTbcg39qnyUxo6hhIr/unNvfbX7XOsijpCPFxicM2gBlnyQUjCk7xPDVDPgcq+bD3rHE4zwqbXTL0x7Kd0p9MUXwY/gVmCIR9IBR5ulYOyb5NJPNSUovr9cBq6ZVaB9DiALpPK3RtE40EtQFMi/2UptL1VFZld7OTpzMavTBSp2jKYwuKxycpMUlx2BYxpBq9+nHGbHkIQVgcdWNu/xKHQJKOSaueglpzX5zIb5IVk3u9/e8F5MQuFk44/5FJ1yYdJyauwvzRGlgmCOLgUdK7NUmJ/AUdytlXUA9E9Y1SdntSTgcm3c2ZsOgSnmzb10Nt4jfzJh6e9vdB1/gK38JZAV0IbVWJC+nr9LjGiS0o7riohTah7mLH+cbHSreLshJ67pmfL4CYdpvA19zhYsgZUk/syknsqbSnpU1SnxU//uckOkR1eEekCTGpGKRXLu0AqvVA3NfjZx3lFALTSsmNgkR7nHpB4ZSSUF0c2QhpILhs5jQ5Y0aGv8uFz3TIaUt8lICakpzOaK4N+yarzcH82lJm/DPYUOC9BrxoBAgd5XwqaCrSj0QMs2U6uzswZqhft9FX9d8L16BWezrmwxDxgY5HBRwlHcybu92qTGrzqLwOIldvfC7iPqzm7KeX/kUFkN83Wk/aQF7lr+TrrvNhDJA0b1mf2Hzl0dVnYYa7aX2dX5m1ZMevyYkZgL3Hj7LuThhPvIQ2Xs9IINJAW4E6EzeCWYoAazsXXbCn+O8SgEikYm+4Vz97Gy6y4tTgAguBLmuzah9lFanpYsl/cXXuWzQ6S2nrOPxpo+m+Hy5gJfo4wJkrNkPzJWo7ptpzOv+hG0lgh+AMHcXN/YeBhRY2yq8mEjFxkygrLbHLk0d/IYu7hGyswRSE9kLo5reJu7PQBxlg9+ya+BGT5VKHbi0S5KF1ZeRayJgsENiFq2DFESfTRVgxeod9/JHYBD+ksucYxdqG4cMelxgG/ecd09j2oQ84CJldg/U3s01it+p5nZHUfc/VDsdoYtzoeY8lcK+c8sgVdo5rnqSdQ==',0,0,0,'paused',NULL,0,1798615666836,'bank','{\"success_statuses\":[409],\"direct_only\":true}',0,NULL,'acme');
INSERT INTO `wp_webhook_endpoints` VALUES (4,'http://127.0.0.1:23609','','post.*','null','sealed:1:BYEpFuDQ/AVgiSK164jO2zrXVGS4FJw8afZgAjfggNyz4wA0cwft0e9HR93GA8NXf/McXgDv7eB7RPu5Uu9iU1bWrQKKurhdcBsOpiB158K0sNHXc2iKYVvnpQ==',0,0,0,'paused',NULL,0,1798615666898,'builder','{\"debounce_seconds\":1,\"debounce_by\":\"ordering_key\"}',0,NULL,'acme');
INSERT INTO `wp_webhook_endpoints` VALUES (5,'https://receiver.invalid/','','','null','sealed:1:Jw3nu5rCRXAEg7zHSb7vCeuSp9QqvL8OSPdRA5kt3/YwiDB8k/cm+meL1ZQafntqBZbPMnh3pC3W6zpTdOsrrAaMPSPE3ihkdszZTfWKa57wdJ3H2X6UXAos9w==',0,0,0,'paused',NULL,0,1798615666933,'crm','{}',0,NULL,'bistro');
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `wp_webhook_events` (
  `id` bigint(20) NOT NULL AUTO_INCREMENT,
  `type` varchar(255) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin NOT NULL,
  `payload` longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_bin NOT NULL CHECK (json_valid(`payload`)),
  `ordering_key` varbinary(255) DEFAULT NULL,
  `idempotency_key` varbinary(255) DEFAULT NULL,
  `status` varchar(32) NOT NULL DEFAULT 'pending',
  `reason` varchar(32) DEFAULT NULL,
  `created_at` timestamp NULL DEFAULT current_timestamp(),
  `body` longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_bin DEFAULT NULL,
  `fingerprint` bigint(20) NOT NULL DEFAULT 0,
  `nonce` bigint(20) NOT NULL DEFAULT 0,
  `hookqueue_last_endpoint` bigint(20) NOT NULL DEFAULT 0,
  `hookqueue_tenant` varbinary(80) NOT NULL DEFAULT '',
  `hookqueue_erased` tinyint(4) NOT NULL DEFAULT 0,
  `hookqueue_trace` varchar(55) DEFAULT NULL,
  PRIMARY KEY (`id`),
  UNIQUE KEY `hookqueue_event_key` (`idempotency_key`,`hookqueue_tenant`),
  KEY `hookqueue_event_status` (`status`,`hookqueue_tenant`),
  KEY `hookqueue_event_created` (`created_at`),
  KEY `hookqueue_event_tenant` (`hookqueue_tenant`,`created_at`),
  KEY `hookqueue_event_type` (`hookqueue_tenant`,`type`)
) ENGINE=InnoDB AUTO_INCREMENT=18 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT INTO `wp_webhook_events` VALUES (1,'post.published','{\"kind\":\"page\"}','post-7',NULL,'fanned_out',NULL,'2026-12-30 07:27:45',NULL,0,1568872056774755,0,'',0,NULL);
INSERT INTO `wp_webhook_events` VALUES (2,'post.updated','{\"kind\":\"page\"}','post-7',NULL,'fanned_out',NULL,'2026-12-30 07:27:45',NULL,0,2679586408920868,0,'',0,NULL);
INSERT INTO `wp_webhook_events` VALUES (3,'nobody.listens','{\"kind\":\"page\"}','post-7',NULL,'no_subscribers',NULL,'2026-12-30 07:27:45',NULL,0,1997482016908961,0,'',0,NULL);
INSERT INTO `wp_webhook_events` VALUES (4,'order.paid','{\"id\":6}',NULL,NULL,'fanned_out',NULL,'2026-12-30 07:27:46',NULL,0,796593022740884,0,'acme',0,NULL);
INSERT INTO `wp_webhook_events` VALUES (5,'order.paid','{\"id\":0}',NULL,NULL,'fanned_out',NULL,'2026-12-30 07:27:46',NULL,0,796593022740884,0,'acme',0,NULL);
INSERT INTO `wp_webhook_events` VALUES (6,'order.paid','{\"id\":422}',NULL,NULL,'fanned_out',NULL,'2026-12-30 07:27:46',NULL,0,796593022740884,0,'acme',0,NULL);
INSERT INTO `wp_webhook_events` VALUES (7,'post.updated','{\"edit\":1}','post-7',NULL,'fanned_out',NULL,'2026-12-30 07:27:46',NULL,0,796593022740884,0,'acme',0,NULL);
INSERT INTO `wp_webhook_events` VALUES (8,'post.updated','{\"edit\":2}','post-7',NULL,'fanned_out',NULL,'2026-12-30 07:27:47',NULL,0,2623261061023753,0,'acme',0,NULL);
INSERT INTO `wp_webhook_events` VALUES (9,'post.updated','{\"edit\":3}','post-7',NULL,'fanned_out',NULL,'2026-12-30 07:27:47',NULL,0,2623261061023753,0,'acme',0,NULL);
INSERT INTO `wp_webhook_events` VALUES (10,'order.paid','{\"id\":7}',NULL,NULL,'fanned_out',NULL,'2026-12-30 07:27:48',NULL,0,2757683378091943,0,'acme',0,NULL);
INSERT INTO `wp_webhook_events` VALUES (11,'order.paid','{\"id\":0}',NULL,NULL,'fanned_out',NULL,'2026-12-30 07:27:48',NULL,0,2757683378091943,0,'acme',0,NULL);
INSERT INTO `wp_webhook_events` VALUES (12,'order.paid','{\"id\":422}',NULL,NULL,'fanned_out',NULL,'2026-12-30 07:27:48',NULL,0,2757683378091943,0,'acme',0,NULL);
INSERT INTO `wp_webhook_events` VALUES (13,'order.paid','{\"id\":100}',NULL,NULL,'fanned_out',NULL,'2026-12-30 07:27:48',NULL,0,2757683378091943,0,'acme',0,NULL);
INSERT INTO `wp_webhook_events` VALUES (14,'post.updated','{\"edit\":4}','post-7',NULL,'fanned_out',NULL,'2026-12-30 07:27:48',NULL,0,1640841318498009,0,'acme',0,NULL);
INSERT INTO `wp_webhook_events` VALUES (15,'post.updated','{\"edit\":5}','post-7',NULL,'fanned_out',NULL,'2026-12-30 07:27:48',NULL,0,1640841318498009,0,'acme',0,NULL);
INSERT INTO `wp_webhook_events` VALUES (16,'post.trashed','{\"kind\": \"page\"}','post-7',NULL,'pending',NULL,'2026-12-30 07:27:50',NULL,0,0,0,'',0,NULL);
INSERT INTO `wp_webhook_events` VALUES (17,'order.paid','{\"id\": 8}',NULL,NULL,'pending',NULL,'2026-12-30 07:27:50',NULL,0,0,0,'acme',0,NULL);
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `wp_webhook_incidents` (
  `id` bigint(20) NOT NULL AUTO_INCREMENT,
  `audience` varbinary(80) NOT NULL DEFAULT '',
  `type` varchar(32) NOT NULL,
  `tenant` varbinary(80) NOT NULL DEFAULT '',
  `destination` bigint(20) NOT NULL DEFAULT 0,
  `origin` text CHARACTER SET utf8mb4 COLLATE utf8mb4_bin NOT NULL,
  `reason` varchar(32) NOT NULL,
  `webhooks` bigint(20) NOT NULL DEFAULT 0,
  `queue_id` bigint(20) NOT NULL DEFAULT 0,
  `last_answer` text CHARACTER SET utf8mb4 COLLATE utf8mb4_bin NOT NULL,
  `created_ms` bigint(20) NOT NULL DEFAULT 0,
  `holder` bigint(20) NOT NULL DEFAULT 0,
  `lease_until` bigint(20) NOT NULL DEFAULT 0,
  PRIMARY KEY (`id`),
  KEY `hookqueue_audience` (`audience`)
) ENGINE=InnoDB AUTO_INCREMENT=5 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT INTO `wp_webhook_incidents` VALUES (1,'*','hookqueue.webhook.failed','',7279621952067203067,'http://127.0.0.1:12630','gone',1,2,'HTTP 410',1798615665315,0,0);
INSERT INTO `wp_webhook_incidents` VALUES (2,'','hookqueue.webhook.failed','',7279621952067203067,'http://127.0.0.1:12630','gone',1,2,'HTTP 410',1798615665315,0,0);
INSERT INTO `wp_webhook_incidents` VALUES (3,'*','hookqueue.webhook.failed','acme',2,'http://127.0.0.1:23313','rejected',1,8,'HTTP 422',1798615667880,0,0);
INSERT INTO `wp_webhook_incidents` VALUES (4,'acme','hookqueue.webhook.failed','acme',2,'http://127.0.0.1:23313','rejected',1,8,'HTTP 422',1798615667880,0,0);
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `wp_webhook_keys` (
  `id` bigint(20) NOT NULL AUTO_INCREMENT,
  `name` varchar(255) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin NOT NULL,
  `scope` varchar(32) NOT NULL,
  `token_hash` char(64) NOT NULL,
  `created_ms` bigint(20) NOT NULL DEFAULT 0,
  `tenant` varbinary(80) NOT NULL DEFAULT '',
  PRIMARY KEY (`id`),
  UNIQUE KEY `hookqueue_token` (`token_hash`)
) ENGINE=InnoDB AUTO_INCREMENT=5 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT INTO `wp_webhook_keys` VALUES (1,'shop','publish','8fd2986963c07cb40327441227475f541f62eb1a78210381b68e49750d0308c1',1798615665440,'');
INSERT INTO `wp_webhook_keys` VALUES (2,'admin','admin','5f4a5697a9c0700d351473d8153c9a01a4514b040d6180352971333c26ab871e',1798615666029,'acme');
INSERT INTO `wp_webhook_keys` VALUES (3,'admin','admin','4cfab45e88dfdfd1c72aa76dcb4810c095a0efce2d083f3f995feffae02b66e3',1798615666083,'bistro');
INSERT INTO `wp_webhook_keys` VALUES (4,'support','support','4bac7120ede8d0bad236413d308d31b59951410cd3f4c304db0c6d3858ebad3d',1798615666105,'acme');
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `wp_webhook_links` (
  `id` bigint(20) NOT NULL AUTO_INCREMENT,
  `tenant` varbinary(80) NOT NULL DEFAULT '',
  `endpoint_id` bigint(20) NOT NULL DEFAULT 0,
  `manage` tinyint(4) NOT NULL DEFAULT 0,
  `token_hash` char(64) NOT NULL,
  `expires_ms` bigint(20) NOT NULL DEFAULT 0,
  `created_ms` bigint(20) NOT NULL DEFAULT 0,
  PRIMARY KEY (`id`),
  UNIQUE KEY `hookqueue_link_token` (`token_hash`),
  KEY `hookqueue_link_tenant` (`tenant`)
) ENGINE=InnoDB AUTO_INCREMENT=2 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT INTO `wp_webhook_links` VALUES (1,'acme',2,1,'0a6e3c2b45c51d040fde4c7f2f6de747a6da3b116a6c6a054e2879b2f8916b02',4070908800000,1798615668839);
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `wp_webhook_queue` (
  `id` bigint(20) NOT NULL AUTO_INCREMENT,
  `url` varchar(2048) NOT NULL DEFAULT '',
  `payload` longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_bin NOT NULL CHECK (json_valid(`payload`)),
  `status` enum('pending','processing','failed','completed') DEFAULT 'pending',
  `attempts` tinyint(4) DEFAULT 0,
  `next_attempt_at` datetime DEFAULT NULL,
  `created_at` timestamp NULL DEFAULT current_timestamp(),
  `reason` varchar(32) DEFAULT NULL,
  `headers` text CHARACTER SET utf8mb4 COLLATE utf8mb4_bin DEFAULT NULL,
  `ordering_key` varbinary(255) DEFAULT NULL,
  `idempotency_key` varbinary(255) DEFAULT NULL,
  `endpoint_id` bigint(20) DEFAULT NULL,
  `event_id` bigint(20) DEFAULT NULL,
  `event_type` varchar(255) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin DEFAULT NULL,
  `body` longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_bin DEFAULT NULL,
  `fingerprint` bigint(20) NOT NULL DEFAULT 0,
  `nonce` bigint(20) NOT NULL DEFAULT 0,
  `url_sum` bigint(20) NOT NULL DEFAULT 0,
  `destination` bigint(20) NOT NULL DEFAULT 0,
  `line` bigint(20) NOT NULL DEFAULT 0,
  `parked` tinyint(4) NOT NULL DEFAULT 0,
  `ticket` bigint(20) NOT NULL DEFAULT 0,
  `holder` bigint(20) NOT NULL DEFAULT 0,
  `lease_until` bigint(20) NOT NULL DEFAULT 0,
  `planned_at` datetime(6) NOT NULL DEFAULT '1970-01-01 00:00:00.000000',
  `in_broker` tinyint(4) NOT NULL DEFAULT 0,
  `not_before` bigint(20) NOT NULL DEFAULT 0,
  `resume_at` bigint(20) NOT NULL DEFAULT 0,
  `due_since` bigint(20) NOT NULL DEFAULT 0,
  `payload_size` bigint(20) NOT NULL DEFAULT 0,
  `hookqueue_tenant` varbinary(80) NOT NULL DEFAULT '',
  `hookqueue_trace` varchar(55) DEFAULT NULL,
  PRIMARY KEY (`id`),
  UNIQUE KEY `hookqueue_key` (`idempotency_key`,`hookqueue_tenant`),
  KEY `hookqueue_due` (`status`,`parked`,`destination`,`next_attempt_at`),
  KEY `hookqueue_line` (`ordering_key`,`line`,`parked`),
  KEY `hookqueue_status` (`status`,`created_at`),
  KEY `hookqueue_created` (`created_at`),
  KEY `hookqueue_endpoint` (`endpoint_id`,`created_at`),
  KEY `hookqueue_event` (`event_id`),
  KEY `hookqueue_tenant` (`hookqueue_tenant`,`created_at`)
) ENGINE=InnoDB AUTO_INCREMENT=21 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT INTO `wp_webhook_queue` VALUES (1,'http://127.0.0.1:20307','{\"z\": 1.10, \"a\": \"café 😀\", \"big\": 12345678901234567890123}','completed',1,NULL,'2026-12-30 07:27:44',NULL,'{\"X-Row\":\"1\"}',NULL,'first',NULL,NULL,NULL,NULL,4012984432891231847,3415883689829302,0,0,0,0,0,0,0,'2026-12-30 07:27:44.000000',0,0,0,1798615665000,62,'',NULL);
INSERT INTO `wp_webhook_queue` VALUES (2,'http://127.0.0.1:12630','{\"user_id\": 42}','failed',1,NULL,'2026-12-30 07:27:44','gone',NULL,NULL,NULL,NULL,NULL,NULL,NULL,0,3501947922061200,0,0,0,0,0,0,0,'1970-01-01 00:00:00.000000',0,0,0,1798615665179,15,'',NULL);
INSERT INTO `wp_webhook_queue` VALUES (3,'https://receiver.invalid/','3','pending',0,'2099-01-01 00:00:00','2026-12-30 07:27:45',NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,0,1496275226751516,0,5920635891272195124,0,0,0,0,0,'2099-01-01 00:00:00.000000',0,0,0,4070908800000,1,'',NULL);
INSERT INTO `wp_webhook_queue` VALUES (4,'http://127.0.0.1:18141','{\"kind\":\"page\"}','pending',1,'2026-12-30 08:27:46','2026-12-30 07:27:45',NULL,NULL,'post-7',NULL,1,1,'post.published',NULL,0,1197507112974567,1112609605,1,1,0,0,0,0,'2026-12-30 08:27:46.000000',0,1798615665728,0,1798615666000,15,'',NULL);
INSERT INTO `wp_webhook_queue` VALUES (5,'http://127.0.0.1:18141','{\"kind\":\"page\"}','pending',0,'2026-12-30 07:27:45','2026-12-30 07:27:45',NULL,NULL,'post-7',NULL,1,2,'post.updated',NULL,0,320671711767917,1112609605,1,1,1,0,0,0,'2026-12-30 07:27:45.000000',0,0,0,1798615666000,15,'',NULL);
INSERT INTO `wp_webhook_queue` VALUES (6,'http://127.0.0.1:23313','{\"id\":6}','completed',1,NULL,'2026-12-30 07:27:46',NULL,NULL,NULL,NULL,2,4,'order.paid',NULL,0,1755053553714021,1108193171,0,0,0,0,0,0,'2026-12-30 07:27:46.000000',0,0,0,1798615667000,8,'acme',NULL);
INSERT INTO `wp_webhook_queue` VALUES (7,'http://127.0.0.1:23313','{\"id\":0}','completed',0,NULL,'2026-12-30 07:27:46','skipped',NULL,NULL,NULL,2,5,'order.paid',NULL,0,1755053553714021,1108193171,0,0,0,0,0,0,'2026-12-30 07:27:46.000000',0,0,0,1798615667000,8,'acme',NULL);
INSERT INTO `wp_webhook_queue` VALUES (8,'http://127.0.0.1:23313','{\"id\":422}','failed',1,NULL,'2026-12-30 07:27:46','rejected',NULL,NULL,NULL,2,6,'order.paid',NULL,0,1755053553714021,1108193171,0,0,0,0,0,0,'2026-12-30 07:27:46.000000',0,0,0,1798615667000,10,'acme',NULL);
INSERT INTO `wp_webhook_queue` VALUES (9,'http://127.0.0.1:23609','{\"edit\":1}','completed',0,NULL,'2026-12-30 07:27:46','merged',NULL,'post-7',NULL,4,7,'post.updated',NULL,0,1755053553714021,3171464487,0,-4,0,0,0,0,'2026-12-30 07:27:48.000000',0,0,0,1798615667998,10,'acme',NULL);
INSERT INTO `wp_webhook_queue` VALUES (10,'http://127.0.0.1:23609','{\"edit\":2}','completed',0,NULL,'2026-12-30 07:27:47','merged',NULL,'post-7',NULL,4,8,'post.updated',NULL,0,3944462625118531,3171464487,0,-4,0,0,0,0,'2026-12-30 07:27:49.000000',0,0,0,1798615668070,10,'acme',NULL);
INSERT INTO `wp_webhook_queue` VALUES (11,'http://127.0.0.1:23609','{\"edit\":3}','completed',1,NULL,'2026-12-30 07:27:47',NULL,NULL,'post-7',NULL,4,9,'post.updated',NULL,0,3944462625118531,3171464487,0,-4,0,0,0,0,'2026-12-30 07:27:48.000000',0,0,0,1798615668193,10,'acme',NULL);
INSERT INTO `wp_webhook_queue` VALUES (12,'https://127.0.0.1:23207','{\"payment\":1}','completed',1,NULL,'2026-12-30 07:27:47',NULL,NULL,NULL,'1',3,NULL,NULL,NULL,8652056650228771563,3909556581817757,554197351,0,0,0,0,0,0,'2026-12-30 07:27:47.000000',0,0,0,1798615668000,13,'acme',NULL);
INSERT INTO `wp_webhook_queue` VALUES (13,'http://127.0.0.1:23313','{\"id\":7}','pending',0,'2026-12-30 07:27:48','2026-12-30 07:27:48',NULL,NULL,NULL,NULL,2,10,'order.paid',NULL,0,1026545631559656,1108193171,2,0,0,0,0,0,'2026-12-30 07:27:48.000000',0,0,0,1798615669000,8,'acme',NULL);
INSERT INTO `wp_webhook_queue` VALUES (14,'http://127.0.0.1:23313','{\"id\":0}','pending',0,'2026-12-30 07:27:48','2026-12-30 07:27:48',NULL,NULL,NULL,NULL,2,11,'order.paid',NULL,0,1026545631559656,1108193171,2,0,0,0,0,0,'2026-12-30 07:27:48.000000',0,0,0,1798615669000,8,'acme',NULL);
INSERT INTO `wp_webhook_queue` VALUES (15,'http://127.0.0.1:23313','{\"id\":422}','pending',0,'2026-12-30 07:27:48','2026-12-30 07:27:48',NULL,NULL,NULL,NULL,2,12,'order.paid',NULL,0,1026545631559656,1108193171,2,0,0,0,0,0,'2026-12-30 07:27:48.000000',0,0,0,1798615669000,10,'acme',NULL);
INSERT INTO `wp_webhook_queue` VALUES (16,'http://127.0.0.1:23313','{\"id\":100}','pending',0,'2026-12-30 07:27:48','2026-12-30 07:27:48',NULL,NULL,NULL,NULL,2,13,'order.paid',NULL,0,1026545631559656,1108193171,2,0,0,0,0,0,'2026-12-30 07:27:48.000000',0,0,0,1798615669000,10,'acme',NULL);
INSERT INTO `wp_webhook_queue` VALUES (17,'http://127.0.0.1:23609','{\"edit\":4}','pending',0,'2026-12-30 07:27:50','2026-12-30 07:27:48',NULL,NULL,'post-7',NULL,4,14,'post.updated',NULL,0,1803845538545054,3171464487,4,4,2,0,0,0,'2026-12-30 07:27:50.000000',0,0,0,1798615669680,10,'acme',NULL);
INSERT INTO `wp_webhook_queue` VALUES (18,'http://127.0.0.1:23609','{\"edit\":5}','pending',0,'2026-12-30 07:27:50','2026-12-30 07:27:48',NULL,NULL,'post-7',NULL,4,15,'post.updated',NULL,0,1803845538545054,3171464487,4,4,2,0,0,0,'2026-12-30 07:27:50.000000',0,0,0,1798615669680,10,'acme',NULL);
INSERT INTO `wp_webhook_queue` VALUES (19,'https://127.0.0.1:23207','{\"payment\":2}','pending',0,'2026-12-30 07:27:48','2026-12-30 07:27:48',NULL,NULL,NULL,'2',3,NULL,NULL,NULL,7535995585566536409,900055503017388,554197351,3,0,0,0,0,0,'2026-12-30 07:27:48.000000',0,0,0,1798615669000,13,'acme',NULL);
INSERT INTO `wp_webhook_queue` VALUES (20,'https://receiver.invalid/','4','pending',0,'2099-01-01 00:00:00','2026-12-30 07:27:48',NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL,0,3952904025057029,0,8972871252145898771,0,0,0,0,0,'2099-01-01 00:00:00.000000',0,0,0,4070908800000,1,'acme',NULL);
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `wp_webhook_settings` (
  `name` varchar(32) NOT NULL,
  `value` text CHARACTER SET utf8mb4 COLLATE utf8mb4_bin NOT NULL,
  PRIMARY KEY (`name`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT INTO `wp_webhook_settings` VALUES ('endpoints_version','1624936529513625');
INSERT INTO `wp_webhook_settings` VALUES ('incidents_version','3433149350960828');
INSERT INTO `wp_webhook_settings` VALUES ('signing_secret','sealed:1:jLSs25kq94peI6xsuteo+eCD1bmO3HoNdHok1+iyddx6W0cu/qtmJeWnvl6CNj8GYmNvJBmps0NHqGMqmX01NhhRcQnQj3dvbRUq73Dg');
INSERT INTO `wp_webhook_settings` VALUES ('write_check','1798615664638');
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `wp_webhook_stats` (
  `minute_ms` bigint(20) NOT NULL DEFAULT 0,
  `delivered` bigint(20) NOT NULL DEFAULT 0,
  `failed` bigint(20) NOT NULL DEFAULT 0,
  PRIMARY KEY (`minute_ms`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT INTO `wp_webhook_stats` VALUES (1798615620000,4,3);
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `wp_webhook_tenants` (
  `id` varbinary(80) NOT NULL,
  `name` varchar(255) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin NOT NULL,
  `allow_networks` tinyint(4) NOT NULL DEFAULT 0,
  `max_endpoints` bigint(20) NOT NULL DEFAULT 0,
  `publish_rate` double NOT NULL DEFAULT 0,
  `next_slot_us` bigint(20) NOT NULL DEFAULT 0,
  `credentials` text CHARACTER SET utf8mb4 COLLATE utf8mb4_bin NOT NULL,
  `created_ms` bigint(20) NOT NULL DEFAULT 0,
  PRIMARY KEY (`id`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT INTO `wp_webhook_tenants` VALUES ('acme','Acme Ltda',1,10,500,1798615668693000,'sealed:1:KF8ctuSM8noOLP8Mc2f7goFJdBvGoVvm2541H7jS87amQ60MaQcvBtuSBM1heoOx4Tp2rfgdn2GKhGdJkG67NWe/ek8A6kxsdWQ/kILxbQsvdSUqoHhYD/qKnw==',1798615665944);
INSERT INTO `wp_webhook_tenants` VALUES ('bistro','Bistrô da Praça',0,0,0,0,'sealed:1:LNzAcaXMM2A1v8lApSg1mDghbDpYUriAlmrL1t2LYUbYMNVKoDhkP8PucNtfM082/2JwIIrjLbCj/b2EWTWobU0EcedIuJECWV/apJ2N7+SqeXTnymKG3VaYqg==',1798615666001);
/*!40101 SET @saved_cs_client     = @@character_set_client */;
/*!40101 SET character_set_client = utf8mb4 */;
CREATE TABLE `wp_webhook_types` (
  `tenant` varbinary(80) NOT NULL DEFAULT '',
  `type` varbinary(255) NOT NULL,
  `description` text CHARACTER SET utf8mb4 COLLATE utf8mb4_bin NOT NULL,
  `example` text CHARACTER SET utf8mb4 COLLATE utf8mb4_bin NOT NULL,
  PRIMARY KEY (`tenant`,`type`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci;
/*!40101 SET character_set_client = @saved_cs_client */;
INSERT INTO `wp_webhook_types` VALUES ('','post.updated','For everyone.','{\"edit\":1}');
INSERT INTO `wp_webhook_types` VALUES ('acme','order.paid','Only Acme\'s.','{\"id\":1}');
