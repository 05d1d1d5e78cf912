"""The link models that the KGTBRN paper compares, and KGTBRN with its printed score and loss."""

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, elu, leaky_relu, softplus

WIDTH = 200
N3 = 0.05


class LinkNetwork(nn.Module):
    """Each relation has an inverse, and the loss is cross-entropy over all entities."""

    def __init__(self, train: Tensor, entities: int, relations: int, width: int = WIDTH, spread: float = 1e-3) -> None:
        super().__init__()
        self.entities = nn.Parameter(spread * torch.randn(entities, width))
        self.relations = nn.Parameter(spread * torch.randn(relations, width))
        self.batch_rows = 1000 if len(train) > 50_000 else 256

    def optimiser(self) -> torch.optim.Optimizer:
        return torch.optim.Adagrad(self.parameters(), 0.1)

    def score_all(self, given: Tensor, relation: Tensor) -> Tensor:
        raise NotImplementedError

    def penalty(self, rows: Tensor) -> Tensor:
        return rows.abs().pow(3).sum()

    def loss(self, given: Tensor, relation: Tensor, answer: Tensor) -> Tensor:
        rows = torch.cat([self.entities[given], self.relations[relation], self.entities[answer]])
        return cross_entropy(self.score_all(given, relation), answer) + N3 * self.penalty(rows) / len(given)


class DistMult(LinkNetwork):
    def score_all(self, given: Tensor, relation: Tensor) -> Tensor:
        return (self.entities[given] * self.relations[relation]) @ self.entities.T


class ComplEx(LinkNetwork):
    """Of rank 100, with the N3 penalty."""

    def score_all(self, given: Tensor, relation: Tensor) -> Tensor:
        (a, b), (c, d) = self.entities[given].chunk(2, 1), self.relations[relation].chunk(2, 1)
        return torch.cat([a * c - b * d, a * d + b * c], 1) @ self.entities.T

    def penalty(self, rows: Tensor) -> Tensor:
        real, imaginary = rows.chunk(2, 1)
        return (real**2 + imaginary**2).pow(1.5).sum()


class TransE(LinkNetwork):
    def score_all(self, given: Tensor, relation: Tensor) -> Tensor:
        shift = self.relations[relation // 2] * (1 - 2 * (relation % 2)).unsqueeze(1)
        return -torch.cdist(self.entities[given] + shift, self.entities)


class Attention(nn.Module):
    """The paper's equations 1 to 4, with two heads."""

    def __init__(self, node_width: int, width: int) -> None:
        super().__init__()
        self.message = nn.Linear(2 * node_width + width, 2 * width, bias=False)
        self.importance = nn.Parameter(torch.randn(2, width) / width**0.5)

    def forward(self, nodes: Tensor, relations: Tensor, edges: Tensor) -> Tensor:
        own, relation, other = edges.unbind(1)
        messages = self.message(torch.cat([nodes[own], relations[relation], nodes[other]], 1)).unflatten(1, (2, -1))
        weights = leaky_relu((messages * self.importance).sum(2, keepdim=True), 0.2).clamp(max=20).exp()
        shares = weights / torch.zeros(len(nodes), 2, 1).index_add(0, own, weights)[own]
        return torch.zeros(len(nodes), *messages.shape[1:]).index_add(0, own, shares * messages)


class PrintedKgtbrn(LinkNetwork):
    """Equations 1 to 10, trained end to end: the score is a norm, and the loss is softplus with one negative."""

    def __init__(self, train: Tensor, entities: int, relations: int) -> None:
        width, filters = 32, 8
        super().__init__(train, entities, relations, width, 0.3)
        self.edges, self.batch_rows = train, 1024
        self.first, self.second = Attention(width, width), Attention(2 * width, width)
        self.filters = nn.Linear(3, filters)
        self.capsule = nn.Linear(width * filters, 8, bias=False)
        queries = train[:, :2].unique(dim=0)[:, 1].bincount(minlength=relations)
        self.many_answers = train[:, 1].bincount(minlength=relations) >= 1.5 * queries

    def optimiser(self) -> torch.optim.Optimizer:
        return torch.optim.Adam(self.parameters(), 0.003)

    def score(self, given: Tensor, relation: Tensor, candidates: Tensor) -> Tensor:
        inner = elu(self.first(self.entities, self.relations, self.edges)).flatten(1)
        nodes = elu(self.second(inner, self.relations, self.edges).mean(1))
        columns = torch.broadcast_tensors(nodes[given, None], self.relations[relation, None], nodes[candidates])
        features = self.filters(torch.stack(columns, 3)).relu().flatten(2)
        squares = self.capsule(features).square().sum(2)
        return torch.where(self.many_answers[relation, None], squares / (1 + squares), features.norm(dim=2))

    def score_all(self, given: Tensor, relation: Tensor) -> Tensor:
        return self.score(given, relation, torch.arange(len(self.entities)).unsqueeze(0))

    def loss(self, given: Tensor, relation: Tensor, answer: Tensor) -> Tensor:
        scores = self.score(given, relation, torch.stack([answer, torch.randint_like(answer, len(self.entities))], 1))
        return softplus(scores * torch.tensor([-1, 1])).mean()


MODELS: dict[str, type[LinkNetwork]] = {
    "TransE": TransE,
    "DistMult": DistMult,
    "ComplEx-N3": ComplEx,
    "KGTBRN as printed": PrintedKgtbrn,
}
