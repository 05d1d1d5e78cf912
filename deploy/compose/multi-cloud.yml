# Puts the miner on a network of its own, which stands for another cloud. Only the evaluator is on both.
services:
  rule-miner:
    networks: [cloud]
  reasoning-evaluator:
    networks: [default, cloud]

networks:
  cloud: {internal: true}
